import type { PipelineState, Planned } from '../../domain/pipeline/state.js';
import {
  orchestrationPairOf,
  rolePairOf,
  type Pipeline,
} from '../../domain/input/pipeline/pipeline.js';
import type { NewTask } from '../../domain/engine/task/task.js';
import { storeText } from '../../adapters/store/texts.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import {
  currentSpecs,
  isThere,
  specHashAt,
  type CurrentSpec,
} from '../../adapters/project/specs.js';

/** A planned task as the board holds it, with the version of the spec that it was planned from. */
async function taskOf(
  place: RepoContext,
  pipeline: Pipeline,
  { rolePair = '', plannedAt, description, doneWhen, scope, ...plain }: Planned,
  now?: CurrentSpec & { isAccepted: boolean },
): Promise<NewTask> {
  const store = storeText.bind(undefined, place.project);
  const { specRef = '' } = plain;
  const planned =
    plain.specHash ?? (plannedAt && (await specHashAt(place.git, plannedAt, specRef)));
  const specHash = isThere(now) ? (!now.isAccepted && planned) || now.hash : undefined;
  return {
    ...plain,
    pair: plain.agenda ? orchestrationPairOf(pipeline, rolePair) : rolePairOf(pipeline, rolePair),
    description: await store(description),
    doneWhen: await store(doneWhen),
    scope: scope && (await store(scope)),
    specHash,
    specText: now?.text && specHash === now.hash ? await store(now.text) : undefined,
  };
}

export async function plannedTasks(
  place: RepoContext,
  pipeline: Pipeline,
  pipelineState: PipelineState,
): Promise<NewTask[]> {
  const specs = await currentSpecs(
    place,
    pipelineState.planned.flatMap(({ specRef }) => specRef ?? []),
  );
  const tasks = [];
  for (const planned of pipelineState.planned) {
    const spec = specs.get(planned.specRef ?? '');
    const isAccepted = pipelineState.specChanges.some(
      ({ ref, hash, decision }) => decision && ref === planned.specRef && hash === spec?.hash,
    );
    tasks.push(await taskOf(place, pipeline, planned, spec && { ...spec, isAccepted }));
  }
  return tasks;
}
