import { join } from 'node:path';
import { isIntact } from '../../adapters/packs/shelf.js';
import { writeText } from '../../adapters/system/files.js';
import { packagePath, packFolder } from '../../adapters/system/places.js';
import { validationError } from '../../domain/engine/errors.js';
import type { Pack, PackGate } from '../../domain/pack.js';
import type { Finding } from '../../domain/review/gates.js';
import type { Receipt } from '../../domain/review/receipt.js';
import { checkCheckout } from '../checks/checkout.js';
import { receiptOf, runCheck } from '../checks/run-check.js';
import { isTouched } from '../checks/selection.js';
import type { Gate } from './gate.js';
import { Stopped, type Submission } from './submission.js';

// The shell's answers for a program that cannot be run, and for one that is not there.
const CANNOT_RUN = [126, 127];

function gatesFor({ site, task, changes }: Submission): { pack: Pack; gate: PackGate }[] {
  const changed = changes.map(({ path }) => path);
  const applies = ({ pairs, paths }: PackGate): boolean =>
    (pairs?.includes(task.pair.name) ?? true) && isTouched(paths, changed);
  return (site.settings.packs ?? []).flatMap((pack) =>
    pack.gates.filter(applies).map((gate) => ({ pack, gate })),
  );
}

/** With no sandbox, an agent could have written there. */
async function assertIntact(pack: Pack): Promise<void> {
  if (await isIntact(pack)) return;
  throw validationError(
    `The copy of the pack ${pack.name} in ${packFolder(pack)} has changed or is gone, so its gates cannot be trusted. liza pack list fetches it again.`,
  );
}

/** The commands that packs bring. All of them run, so that the doer is told all in one go. */
export const packsGate: Gate = {
  name: 'pack',
  runsPrograms: true,
  async judge(submission) {
    const { site, task, base, commit, changes } = submission;
    const due = gatesFor(submission);
    if (!due.length) return { findings: [], outcome: 'exempt' };

    const checkout = await checkCheckout(site, commit, 'packs');
    if ('outcome' in checkout) {
      if (checkout.outcome === 'stopped') throw new Stopped();
      return { findings: [{ subject: 'set-up', detail: checkout.report, needs: 'fix' }] };
    }
    const list = join(site.folder, 'changed-files');
    await writeText(list, changes.map(({ path }) => `${path}\0`).join(''));
    const tree = await site.git.treeOf(commit);
    const [findings, receipts]: [Finding[], Receipt[]] = [[], []];
    for (const [index, { pack, gate }] of due.entries()) {
      await assertIntact(pack);
      const result = await runCheck(site, gate, checkout, {
        job: `${checkout.round}-gate-${index + 1}`,
        title: `Gate "${gate.name}"`,
        variables: {
          ...{ LIZA_PACK_DIR: packFolder(pack), LIZA_TASK: task.id, LIZA_PAIR: task.pair.name },
          ...{ LIZA_BASE_COMMIT: base, LIZA_COMMIT: commit, LIZA_CHANGED_FILES: list },
          LIZA_GATE_RUNNER: packagePath('dist/api/gate-main.js'),
        },
      });
      if (result.outcome === 'stopped') throw new Stopped();
      const note = `From the pack ${pack.name}, ${pack.digest.slice(0, 19)}.`;
      const receipt = await receiptOf(site, gate, result, { commit, tree });
      receipts.push({ ...receipt, gate: 'pack', note });
      if (result.outcome === 'passed' || gate.advisory) continue;
      if (CANNOT_RUN.includes(result.exitCode ?? 0)) {
        // No doer can mend that, and each try would be paid for.
        const cause = `A gate of the pack ${pack.name} needs a program that cannot be run.`;
        throw validationError(`${cause} Install it. ${result.report}`);
      }
      findings.push({ subject: pack.name, detail: result.report, needs: 'fix' });
    }
    return { findings, receipts };
  },
};
