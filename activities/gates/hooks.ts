import { join } from 'node:path';
import { withTrailers } from '../../adapters/branches/message.js';
import { hookFolderOf, messageHook, usersHook } from '../../adapters/git/users-hooks.js';
import { fullText } from '../../adapters/store/texts.js';
import { writeText } from '../../adapters/system/files.js';
import { checkCheckout } from '../checks/checkout.js';
import { receiptOf, runCheck } from '../checks/run-check.js';
import type { Gate, Judgement } from './gate.js';
import { Stopped, Submission } from './submission.js';

// A hook may run the doer's code, so it runs here, in the sandbox, and not beside a token.

async function runHook(
  { site, commit }: Submission,
  hook: string,
  check: {
    name: 'pre-push' | 'commit-msg';
    run: string;
    variables: Record<string, string>;
    advice?: string;
  },
): Promise<Judgement> {
  const { name, variables, advice = '' } = check;
  const checkout = await checkCheckout(site, commit, name);
  if ('outcome' in checkout) {
    if (checkout.outcome === 'stopped') throw new Stopped();
    return { findings: [{ subject: 'set-up', detail: checkout.report, needs: 'fix' }] };
  }
  const result = await runCheck(site, { name, run: check.run }, checkout, {
    job: `${checkout.round}-${name}`,
    title: `The ${name} hook`,
    variables: {
      ...variables,
      LIZA_HOOK_FILE: hook,
      LIZA_HOOK_FOLDER: hookFolderOf(hook),
      HUSKY: '1',
    },
  });
  if (result.outcome === 'stopped') throw new Stopped();
  const receipt = await receiptOf(site, check, result, {
    commit,
    tree: await site.git.treeOf(commit),
  });
  return {
    findings:
      result.outcome === 'passed'
        ? []
        : [{ subject: 'hook', detail: result.report + advice, needs: 'fix' }],
    receipts: [{ ...receipt, gate: name, note: "The repository's own hook." }],
  };
}

export const prePushGate: Gate = {
  name: 'pre-push',
  runsPrograms: true,
  async judge(submission) {
    const { site, task, commit } = submission;
    const hook = task.delivery && (await usersHook(site, 'pre-push'));
    if (!hook) return { findings: [], outcome: 'exempt' };
    const ref = `refs/heads/${task.delivery?.branch}`;
    return runHook(submission, hook, {
      name: 'pre-push',
      run: `printf '%s\\n' "$LIZA_PUSH" | "$LIZA_HOOK_FILE" "$LIZA_REMOTE" "$LIZA_REMOTE"`,
      variables: {
        LIZA_PUSH: `${ref} ${commit} ${ref} ${task.pull?.commit ?? '0'.repeat(commit.length)}`,
        LIZA_REMOTE: site.settings.forge?.remote ?? 'origin',
        GIT_LFS_SKIP_PUSH: '1',
      },
    });
  },
};

export const commitMessageGate: Gate = {
  name: 'commit-msg',
  runsPrograms: true,
  async judge(submission) {
    const { site, task } = submission;
    const hook = task.message && (await messageHook(site));
    if (!hook) return { findings: [], outcome: 'exempt' };
    const file = join(site.folder, 'commit-message');
    await writeText(
      file,
      withTrailers(fullText(site.project, task.message ?? ''), `Liza-Task: ${task.id}\n`),
    );
    return runHook(submission, hook, {
      name: 'commit-msg',
      // A copy, since a hook may write to it.
      run: 'copy=$(mktemp) && cat "$LIZA_MESSAGE_FILE" >"$copy" && "$LIZA_HOOK_FILE" "$copy"',
      variables: { LIZA_MESSAGE_FILE: file },
      advice: `\n\nGive another message: liza submit-for-review ${task.id} --message "…"`,
    });
  },
};
