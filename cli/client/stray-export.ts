import { exportFile, readBoardFile } from '../../adapters/exports/read-board.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { stateError } from '../../domain/engine/errors.js';

/** An export without a ledger is the only record of its board, so nothing may write over it. */
export async function assertNoStrayExport(ledger: Ledger): Promise<void> {
  if (ledger.record() || ledger.ids().length) return;
  const board = await readBoardFile(exportFile(ledger));
  const hasStrayRuns = board?.commandRuns.length && !ledger.commandSpend();
  if (
    !board?.tasks.length &&
    !hasStrayRuns &&
    (!board?.pipelineState.goal || ledger.hasPipelineState())
  )
    return;
  throw stateError(
    '.liza/state.yaml holds a board that this repository does not know. ' +
      'Take it over with liza import, or move the file away to start afresh.',
  );
}
