import { execa } from 'execa';
import { shellWord } from '#dist/domain/engine/text.js';
import { LIZA } from './scenario.js';

export const [DOWN, ENTER] = ['\x1b[B', '\r'];

/** Runs liza on a terminal. Each answer is a question, and the keys to press once that is shown. */
export async function onTerminal({ repo, env }, args, answers = []) {
  const command = [process.execPath, LIZA, ...args];
  const words = ['-qec', `stty cols 120 rows 40; ${command.map(shellWord).join(' ')}`, '/dev/null'];
  const options = { cwd: repo.root, env, extendEnv: false, reject: false, timeout: 60_000 };
  const child = execa('script', words, options);
  let fresh = '';
  child.stdout.on('data', (chunk) => {
    fresh += chunk;
    if (!answers[0]?.[0].test(fresh)) return;
    fresh = '';
    child.stdin.write(answers.shift()[1]);
  });
  return child;
}
