import { execa } from 'execa';
import { shellWord } from '#dist/domain/engine/text.js';
import { LIZA } from './scenario.js';

/** Runs liza on a terminal, and types each answer once its prompt is there. */
export async function onTerminal({ repo, env }, args, answers = []) {
  const command = [process.execPath, LIZA, ...args];
  const words = ['-qec', command.map(shellWord).join(' '), '/dev/null'];
  const options = { cwd: repo.root, env, extendEnv: false, reject: false, timeout: 60_000 };
  const child = execa('script', words, options);
  child.stdout.on('data', (chunk) => {
    if (String(chunk).endsWith('> ')) child.stdin.write(answers.shift());
  });
  return child;
}
