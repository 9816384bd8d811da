import { dirname } from 'node:path';
import { checkCheckout } from '../checks/checkout.js';
import { receiptOf, runCheck } from '../checks/run-checks.js';
import { prePushHook } from '../../adapters/git/pre-push-hook.js';
import type { Gate } from './gate.js';
import { Stopped } from './submission.js';

const CHECK = {
  name: 'pre-push',
  run: `printf '%s\\n' "$LIZA_PUSH" | "$LIZA_HOOK_FILE" "$LIZA_REMOTE" "$LIZA_REMOTE"`,
};

/** The hook runs the doer's code, so it runs here, in the sandbox, and not beside the token at the push. */
export const prePushGate: Gate = {
  name: 'pre-push',
  runsPrograms: true,
  async judge({ site, task, commit }) {
    const hook = task.delivery && (await prePushHook(site));
    if (!hook) return { findings: [], outcome: 'exempt' };
    const checkout = await checkCheckout(site, commit, 'pre-push');
    if ('outcome' in checkout) {
      if (checkout.outcome === 'stopped') throw new Stopped();
      return { findings: [{ subject: 'set-up', detail: checkout.report, needs: 'fix' }] };
    }
    const ref = `refs/heads/${task.delivery?.branch}`;
    const result = await runCheck(site, CHECK, checkout, {
      job: `${checkout.round}-pre-push`,
      title: 'The pre-push hook',
      variables: {
        LIZA_PUSH: `${ref} ${commit} ${ref} ${task.pull?.commit ?? '0'.repeat(commit.length)}`,
        LIZA_HOOK_FILE: hook,
        // Husky's hook is in .husky/_, and runs the script of the same name in the folder above.
        LIZA_HOOK_FOLDER: dirname(hook).replace(/\/_$/, ''),
        LIZA_REMOTE: site.settings.forge?.remote ?? 'origin',
        ...{ HUSKY: '1', GIT_LFS_SKIP_PUSH: '1' },
      },
    });
    if (result.outcome === 'stopped') throw new Stopped();
    const receipt = await receiptOf(site, CHECK, result, {
      commit,
      tree: await site.git.treeOf(commit),
    });
    const findings =
      result.outcome === 'passed'
        ? []
        : [{ subject: 'hook', detail: result.report, needs: 'fix' as const }];
    return {
      findings,
      receipts: [{ ...receipt, gate: 'pre-push', note: "The repository's own hook." }],
    };
  },
};
