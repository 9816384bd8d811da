import { withCommandLock } from '../../activities/spending/command-ledger.js';
import { commandSpendSignal } from '../../workflows/messages.js';
import type { Session } from '../session.js';

/** Gives the project's workflow what commands have spent and reserved, as the ledger now has it. */
export const signalCommandSpend = (session: Session): Promise<void> =>
  withCommandLock(session.ledger, () =>
    session.signal(commandSpendSignal, { spend: session.ledger.commandSpend() }),
  );
