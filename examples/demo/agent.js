// A whole agent, with a script in place of a model. Liza starts it in the task's checkout.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { DRAFTS } from './drafts.js';

const { LIZA_TASK: task, LIZA_ITERATION, LIZA_ROLE_TYPE, LIZA_REVIEW_COMMIT } = process.env;

const liza = (command, ...args) =>
  execFileSync('liza', [command, task, ...args], { stdio: 'inherit' });

function write() {
  const { code, test } = DRAFTS[task][LIZA_ITERATION - 1] ?? DRAFTS[task].at(-1);
  const imports = `import assert from 'node:assert/strict';\nimport { ${task} } from './${task}.js';`;

  liza('write-checkpoint', '--intent', `Add ${task}()`, '--validation-plan', 'npm test');
  writeFileSync(`${task}.js`, `${code}\n`);
  writeFileSync(`${task}.test.js`, `${imports}\n\n${test}\n`);
  liza('submit-for-review');
}

function review() {
  const forgetsEmptyList = task === 'mean' && !readFileSync('mean.js', 'utf8').includes('throw');
  const verdict = forgetsEmptyList
    ? ['REJECTED', '--reason', 'mean([]) gives NaN. The task asks that it is refused.']
    : ['APPROVED'];

  liza('submit-verdict', ...verdict, '--review-commit', LIZA_REVIEW_COMMIT);
}

if (LIZA_ROLE_TYPE === 'doer') write();
else review();
