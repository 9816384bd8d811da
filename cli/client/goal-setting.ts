import { basename, isAbsolute, join, relative } from 'node:path';
import { Git } from '../../adapters/git/git.js';
import { specFileAt } from '../../adapters/project/specs.js';
import { saveSettings } from '../../adapters/records/settings.js';
import { entryAt } from '../../adapters/system/paths.js';
import { LizaError, notFoundError, usageError } from '../../domain/engine/errors.js';
import type { ControlCommand } from '../../domain/engine/pipeline/commands.js';
import { shellWord } from '../../domain/engine/text.js';
import { defaultPairOf, entryPointsOf } from '../../domain/input/pipeline/graph.js';
import type { Pipeline } from '../../domain/input/pipeline/pipeline.js';
import { splitRef } from '../../domain/spec-ref.js';
import { doubtAbout } from '../../domain/spec-section.js';
import { suggestion } from '../../domain/wording.js';
import type { Place } from '../shared/base.js';
import { commandPipeline } from './pipeline-commands.js';
import { Session } from './session.js';
import { settingsForRun } from './starting.js';

type WantedGoal = Extract<ControlCommand, { type: 'set-goal' }>;

const GOAL_LIMIT = 2000;

async function whyUnusable(git: Git, commit: string, base: string, file: string): Promise<string> {
  const committed = await git.list(['ls-tree', '-r', '-z', '--name-only', commit]);
  if (committed.includes(file))
    return `${file} cannot be read as a goal's document. Give a text file of up to 1 MB with --spec.`;
  const cause = `${file} is not a committed file on ${base}`;
  if (!file.startsWith('../') && (await entryAt(join(git.cwd, file)))?.isFile()) {
    const commands = `git add ${shellWord(file)} && git commit -m "Add the goal's document"`;
    return `${cause}, and agents see only what is committed. Commit it there: ${commands}`;
  }
  const name = basename(file).toLowerCase();
  const namesake = committed.find((path) => basename(path).toLowerCase() === name);
  return namesake
    ? `${cause}. Paths start at the repository's root: did you mean --spec ${shellWord(namesake)}?`
    : `${cause}. Write the goal's document and commit it, or give its path from the repository's root with --spec.`;
}

/** Refuses a goal that could not be planned, before anything is written. */
export async function vetGoal(
  { repository, say }: Place,
  { description, specRef, entryPoint }: Omit<WantedGoal, 'type'>,
  pipeline: Pipeline,
  base: string,
): Promise<WantedGoal> {
  if (!description.trim() || description.length > GOAL_LIMIT) {
    throw usageError(
      `Say the goal in 1 to ${GOAL_LIMIT} characters. The details belong in the --spec file.`,
    );
  }
  const entries = [...entryPointsOf(pipeline).keys()];
  if (entryPoint !== undefined && !entries.includes(entryPoint)) {
    const fix = entries.length
      ? suggestion(entryPoint, entries)
      : 'It has none: leave out the flag, or use another .liza/pipeline.yaml.';
    throw new LizaError(
      'pipeline_config',
      `The pipeline has no entry point ${JSON.stringify(entryPoint)}. ${fix}`,
    );
  }
  if (!entries.length) defaultPairOf(pipeline);

  const ref = isAbsolute(specRef)
    ? relative(repository.top, specRef)
    : specRef.replace(/^(\.\/)+/, '');
  const git = new Git(repository.top);
  const commit = (await git.tipOf(base)) ?? base;
  const text = await specFileAt(git, commit, ref);
  if (text === undefined) {
    const file = splitRef(ref).file ?? ref;
    throw notFoundError(await whyUnusable(git, commit, base, file));
  }
  const doubt = doubtAbout(text, ref);
  if (doubt) say(`Warning: ${doubt}`);
  return { type: 'set-goal', description: description.trim(), specRef: ref, entryPoint };
}

export async function setGoal(place: Place, goal: WantedGoal): Promise<void> {
  const settings = await settingsForRun(place, false);
  const session = await Session.open(place);
  await saveSettings(session.project, settings);
  await commandPipeline(session, goal);
}
