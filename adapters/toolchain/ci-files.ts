import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import { shellWord } from '../../domain/engine/text.js';
import { chainOf, type ShellStep } from '../../domain/runners/steps.js';
import { isMapping } from '../../domain/yaml/values.js';
import { CommittedTree } from './committed-tree.js';

// The commands that a project's CI runs on Linux for every change.

export interface CiCommand {
  folder: string;
  step: ShellStep;
}

type Mapping = Record<string, unknown>;

const SHIPS = /deploy|publish|release|pages|docker|bench|fuzz|nightly|docs?\b|e2e/i;
const ELSEWHERE = /windows|macos/i;
const ONLY_SOMETIMES = /github\.(ref|event_name|repository)|tags|failure\(|nightly|beta/;

const mapping = (value: unknown): Mapping => (isMapping(value) ? value : {});
const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

function read(text: string): Mapping {
  try {
    return mapping(parseDocument(text, { merge: true, logLevel: 'silent' }).toJS());
  } catch {
    // The forge refuses such a file too, so it runs nothing.
    return {};
  }
}

/** What has a condition, a loop or a value of the CI's own in it cannot be run elsewhere as it stands. */
function commandsIn(script: string, start: string, variables: Mapping): CiCommand[] {
  if (/^\s*(if|for|while|case)\b|<</m.test(script)) return [];
  const assignments = Object.entries(variables)
    .filter(
      ([name, value]) =>
        /^[A-Z_]\w*$/.test(name) && typeof value !== 'object' && !textOf(value).includes('$'),
    )
    .map(([name, value]) => `${name}=${shellWord(textOf(value))}`);
  let folder = start;
  return script
    .replace(/\\\n/g, ' ')
    .split('\n')
    .flatMap(chainOf)
    .flatMap((step) => {
      if (step.words[0]?.value === 'cd')
        folder = posix.join(folder, step.words[1]?.text ?? '$HOME');
      const inside = posix
        .normalize(folder)
        .replace(/^\.$|\/$/g, '')
        .replace(/^\.$/, '');
      if (!step.words.length || /[$`]|^(\.\.|\/)/.test(inside + ' ' + step.text)) return [];
      return { folder: inside, step: { ...step, variables: [...assignments, ...step.variables] } };
    });
}

function githubJobs(workflow: Mapping): CiCommand[][] {
  const { on } = workflow;
  const push = mapping(mapping(on).push);
  const isOnlyForTags = push.tags && !push.branches;
  const events = isMapping(on) ? Object.keys(on) : [on].flat().map(textOf);
  if (
    !events.some(
      (event) =>
        /^(pull_request|merge_group|workflow_call)$/.test(event) ||
        (event === 'push' && !isOnlyForTags),
    )
  )
    return [];
  const folderOf = (owner: Mapping): unknown =>
    mapping(mapping(owner.defaults).run)['working-directory'];
  const counts = (owner: Mapping): boolean =>
    !owner['continue-on-error'] &&
    !ONLY_SOMETIMES.test(textOf(owner.if)) &&
    !/== *.(windows|macos)/i.test(textOf(owner.if));

  return Object.entries(mapping(workflow.jobs)).map(([name, value]) => {
    const job = mapping(value);
    if (
      SHIPS.test(name) ||
      job.environment ||
      ELSEWHERE.test(textOf(job['runs-on'])) ||
      !counts(job)
    )
      return [];
    const steps = (Array.isArray(job.steps) ? job.steps : []).map(mapping);
    return steps
      .filter(counts)
      .flatMap((step) =>
        commandsIn(
          textOf(step.run),
          textOf(step['working-directory'] ?? folderOf(job) ?? folderOf(workflow)),
          mapping(step.env),
        ),
      );
  });
}

const gitlabJobs = (file: Mapping): CiCommand[][] =>
  Object.entries(file).map(([name, value]) => {
    const job = mapping(value);
    const isOptional =
      job.when === 'manual' ||
      job.allow_failure === true ||
      /tags|CI_COMMIT_TAG|schedule/.test(textOf(job.only ?? job.rules));
    if (
      name.startsWith('.') ||
      SHIPS.test(`${name} ${textOf(job.stage)}`) ||
      job.environment ||
      isOptional
    )
      return [];
    return commandsIn(
      [job.before_script ?? [], job.script ?? []].flat(3).map(textOf).join('\n'),
      '',
      mapping(job.variables),
    );
  });

/** For each job, its commands in order. */
export async function ciJobs(tree: CommittedTree): Promise<CiCommand[][]> {
  const jobs = gitlabJobs(read(await tree.read('', '.gitlab-ci.yml')));
  for (const name of tree
    .filesIn('.github/workflows')
    .filter((path) => /^[^/]+\.ya?ml$/.test(path) && !SHIPS.test(path)))
    jobs.push(...githubJobs(read(await tree.read('.github/workflows', name))));
  return jobs.filter(({ length }) => length);
}
