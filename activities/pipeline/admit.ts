import type { Course, Planned } from '../../domain/pipeline/state.js';
import { dutyPairOf, rolePairOf, type Pipeline } from '../../domain/input/pipeline/pipeline.js';
import type { NewTask } from '../../domain/engine/task/task.js';
import { storeText } from '../../adapters/store/texts.js';
import type { Workplace } from '../../adapters/project/workplace.js';
import {
  currentSpecs,
  isThere,
  specHashAt,
  type CurrentSpec,
} from '../../adapters/project/specs.js';

/** A planned task as the board holds it, with the version of the spec that it was planned from. */
async function taskOf(
  place: Workplace,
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
    pair: plain.duty ? dutyPairOf(pipeline, rolePair) : rolePairOf(pipeline, rolePair),
    description: await store(description),
    doneWhen: await store(doneWhen),
    scope: scope && (await store(scope)),
    specHash,
    specText: now?.text && specHash === now.hash ? await store(now.text) : undefined,
  };
}

export async function plannedTasks(
  place: Workplace,
  pipeline: Pipeline,
  course: Course,
): Promise<NewTask[]> {
  const specs = await currentSpecs(
    place,
    course.planned.flatMap(({ specRef }) => specRef ?? []),
  );
  const tasks = [];
  for (const planned of course.planned) {
    const spec = specs.get(planned.specRef ?? '');
    const isAccepted = course.specChanges.some(
      ({ ref, hash, decision }) => decision && ref === planned.specRef && hash === spec?.hash,
    );
    tasks.push(await taskOf(place, pipeline, planned, spec && { ...spec, isAccepted }));
  }
  return tasks;
}
