import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Runs a script as the scenario's user would, by default in their checkout. */
export async function userRuns({ repo, env }, script, cwd = repo.root) {
  const options = { cwd, env, extendEnv: false, stdin: 'ignore' };
  return (await execa('sh', ['-ec', script], options)).stdout.trim();
}

/** The lines that scripts have written to a file under $MARKS. */
export const linesOf = ({ marks }, name) =>
  existsSync(join(marks, name)) ? readFileSync(join(marks, name), 'utf8').trim().split('\n') : [];

/** A script that does one thing for each task, and `otherwise` for the rest. */
export const byTask = (scripts, otherwise = '') =>
  [
    'case "$LIZA_TASK" in',
    ...Object.entries(scripts).map(([id, script]) => `${id}) ${script}\n;;`),
    `*) ${otherwise}\n;;`,
    'esac',
  ].join('\n');

export const reasonsOf = ({ history }, event) =>
  history.filter((entry) => entry.event === event).map(({ reason }) => reason);
