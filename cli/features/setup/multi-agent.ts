import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  builtInPipeline,
  CONFIG_FILE,
  PIPELINE_FILE,
  readPipelineText,
} from '../../../adapters/project/user-config.js';
import type { Settings } from '../../../adapters/records/settings.js';
import { ensureFolder } from '../../../adapters/store/folders.js';
import { writeText } from '../../../adapters/system/files.js';
import { readNamedFile } from '../../../adapters/system/user-file.js';
import { messageOf, usageError } from '../../../domain/engine/errors.js';
import { parsePipeline } from '../../../domain/input/pipeline/pipeline.js';
import type { ConversionReport } from '../../../domain/lisa/conversion.js';
import { followBranch } from '../../client/base-branch.js';
import { setGoal, vetGoal } from '../../client/goal-setting.js';
import { describeSettings, settingsForRun } from '../../client/starting.js';
import type { Outcome, Place } from '../../shared/base.js';
import { editConfig } from './config-file.js';
import { type ConfigRequest, planConfig } from './first-config.js';
import { LISA_FILE, lisaLines } from './lisa.js';
import { DEFAULT_SPEC } from './pipeline-flags.js';
import { fileLines } from './setup-report.js';
import { trackerLines } from './tracker.js';

interface Request extends ConfigRequest {
  goal?: string;
  /** Where `--config` leads. */
  pipelinePath?: string;
}

interface Done extends Outcome {
  result: { written: string[]; kept: string[]; lisa?: ConversionReport };
}

async function askedPipeline(
  { flags, goal, pipelinePath }: Request,
  { packs }: Settings,
): Promise<string> {
  const file = flags.config;
  if (file === undefined) {
    const name = flags.pipeline ?? (goal === undefined ? 'pair' : 'full');
    const text = await builtInPipeline(name, flags.with, packs).catch((error: unknown) => {
      throw usageError(messageOf(error));
    });
    // A pack's addition need not fit every pipeline.
    parsePipeline(text, [name, ...(flags.with ?? [])].join(' with '));
    return text;
  }
  const text = await readNamedFile(pipelinePath ?? file, '--config');
  parsePipeline(text, file);
  return text;
}

/** Writes the config and the pipeline, and sets the goal. */
export async function prepareMultiAgent(place: Place, request: Request): Promise<Done> {
  const { project } = place;
  const { flags, goal: description } = request;
  if (description !== undefined && !flags['dry-run']) await followBranch(place, 'begins-a-line');
  // All is made before anything is written, so that a bad flag leaves nothing behind.
  const { text: config, settings, lisa } = await planConfig(place, request);
  const own = await readPipelineText(project.root);
  const asked = await askedPipeline(request, settings);
  const isAsked = (description ?? flags.pipeline ?? flags.config ?? flags.with) !== undefined;
  // The single pair as an earlier init wrote it holds nothing of the person's.
  const keepsOwn =
    own !== undefined && !(isAsked && own !== asked && own === (await builtInPipeline()));
  const goal =
    description === undefined
      ? undefined
      : await vetGoal(
          place,
          { description, specRef: flags.spec ?? DEFAULT_SPEC, entryPoint: flags['entry-point'] },
          parsePipeline(keepsOwn ? own : asked, PIPELINE_FILE),
          settings.baseBranch,
        );

  const result: Done['result'] = { written: [], kept: [] };
  result[config === undefined ? 'kept' : 'written'].push(CONFIG_FILE);
  result[keepsOwn ? 'kept' : 'written'].push(PIPELINE_FILE);
  if (lisa) result.lisa = lisa.report;
  const told = [...fileLines(result, flags['dry-run']), ...(lisa ? lisaLines(lisa) : [])];
  if (flags['dry-run']) {
    const aim = goal ? [`Would set the goal: ${goal.description}`] : [];
    return { result, text: [...told, ...aim].join('\n'), isAnswer: true };
  }

  await ensureFolder(project, '.liza');
  if (config !== undefined) await editConfig(project, () => config);
  if (!keepsOwn) await writeText(join(project.root, PIPELINE_FILE), asked);
  if (goal) {
    const habits = { autoResume: flags['auto-resume'], noFollowUp: flags['no-follow-up'] };
    await setGoal(place, { ...goal, ...habits });
  }
  const now = await settingsForRun(place, false);
  const isLisaPassed = !lisa && !now.config.tracker && flags['from-lisa'] === undefined;
  if (isLisaPassed && existsSync(join(project.root, LISA_FILE)))
    told.push(`To add the settings of ${LISA_FILE}: liza init --from-lisa`);
  const next = now.config.tracker ? 'liza doctor, then liza run' : 'liza run "what you want done"';
  const lines = [
    ...told,
    ...describeSettings(now),
    ...(await trackerLines(now.config, project.root)),
    goal ? `Goal: ${goal.description}\nNext: liza run` : `Next: ${next}`,
  ];
  return { result, text: lines.join('\n') };
}
