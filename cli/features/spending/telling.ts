import { withCommandLock } from '../../../adapters/runs/command-ledger.js';
import { commandSpendSignal } from '../../../workflows/shared/messages.js';
import type { Session } from '../../client/session.js';

/** Gives the project's workflow what commands have spent and reserved, as the ledger now has it. */
export const signalCommandSpend = (session: Session): Promise<void> =>
  withCommandLock(session.ledger, () =>
    session.signal(commandSpendSignal, { spend: session.ledger.commandSpend() }),
  );
