import { nameCommits, type Brought } from './brought-work.js';
import type { Line } from '../../../domain/lines.js';
import { count, shortHash } from '../../../domain/engine/text.js';
import { indent } from '../../output/terminal.js';

type Work = Pick<Brought, 'tasks' | 'reverts' | 'leftOut'>;

export function describeLanding(source: string, target: string, work: Work): string[] {
  const { tasks, reverts } = work;
  const undone = reverts.length ? ` and ${count(reverts.length, 'revert')}` : '';
  return [
    `${source} brings ${count(tasks.length, 'task')}${undone} into ${target}:`,
    ...[...tasks, ...reverts].map(({ commit, subject }) =>
      indent(`${shortHash(commit)} ${subject}`),
    ),
  ];
}

export const leftOutLines = ({ branch }: Line, { leftOut }: Work): string[] =>
  leftOut.length ? [`Left on ${branch}, as no task's approved work: ${nameCommits(leftOut)}.`] : [];

/** For `--json`. */
export const landingFacts = ({
  tasks,
  reverts,
  leftOut,
  files,
}: Work & { files: string[] }): object => ({
  tasks,
  reverts,
  left_out: leftOut.map(({ commit, subject }) => ({ commit, subject })),
  files,
});
