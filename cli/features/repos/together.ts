import { LizaError, messageOf } from '../../../domain/engine/errors.js';
import type { Mode } from '../../../domain/engine/project/project.js';
import { shellWord } from '../../../domain/engine/text.js';
import type { Outcome } from '../../shared/base.js';
import { indent } from '../../output/terminal.js';
import type { Group, Member } from './group.js';

export interface RepoPart<Own extends Outcome = Outcome> {
  member: Member;
  outcome: Own;
}

const MODES: Mode[] = ['running', 'paused', 'stopped'];

const modeOf = (members: Member[]): Mode =>
  MODES.find((mode) => members.some(({ ledger }) => ledger.record()?.mode === mode)) ?? 'idle';

export const lizaFor = ({ path }: Member): string =>
  path === '.' ? 'liza' : `liza -C ${shellWord(path)}`;

/** The rows of all, each with the name of its repository. */
export const rowsOf = <Own extends Outcome, Row extends object>(
  parts: RepoPart<Own>[],
  pick: (outcome: Own) => Row[] | undefined,
): (Row & { repo: string })[] =>
  parts.flatMap(({ member, outcome }) =>
    (pick(outcome) ?? []).map((row) => ({ ...row, repo: member.name })),
  );

/** Does it in all at once. One that fails does not keep it from the others. */
export async function inEach<One extends Member, Own extends Outcome>(
  members: One[],
  act: (member: One) => Promise<Own>,
): Promise<RepoPart<Own>[]> {
  const settled = await Promise.allSettled(
    members.map(async (member) => ({ member, outcome: await within(member, () => act(member)) })),
  );
  const parts = settled.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  const errors = settled.flatMap((one): unknown[] =>
    one.status === 'rejected' ? [one.reason] : [],
  );
  if (!errors.length) return parts;
  const [first] = errors;
  const done = parts.map(({ member }) => member.name).join(', ');
  const lines = [...errors.map(messageOf), ...(done ? [`It worked in ${done}.`] : [])];
  const code = first instanceof LizaError ? first.code : 'internal';
  throw new LizaError(code, lines.join('\n'), { cause: first });
}

/** One outcome, with a section for each repository. `totals` go beside `repos` in the result. */
export function together(
  { members, faults }: Group,
  parts: RepoPart[],
  totals: object = {},
): Outcome {
  const repos = parts.map(({ member: { name, project }, outcome }) => ({
    ...{ name, path: project.root },
    ...(outcome.result as object),
  }));
  const warnings = faults.map(messageOf);
  const sections = parts.map(
    ({ member, outcome }) => `${member.name} (${lizaFor(member)} …):\n${indent(outcome.text)}`,
  );
  return {
    result: { mode: modeOf(members), ...totals, repos, ...(warnings.length && { warnings }) },
    text: [...sections, ...warnings.map((warning) => `Warning: ${warning}`)].join('\n'),
    needsPerson: parts.some(({ outcome }) => outcome.needsPerson),
  };
}

/** Says which repository an error is about. */
export async function within<T>({ name, path }: Member, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof LizaError)) throw error;
    const message = `In the repository ${name} (${path}): ${messageOf(error)}`;
    throw new LizaError(error.code, message, { cause: error });
  }
}
