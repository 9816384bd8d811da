import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger } from '../adapters/store/ledger.js';
import { settleAbandoned, withCommandLock } from '../adapters/runs/command-ledger.js';
import { projectWorkflowId } from '../domain/engine/names.js';
import { commandSpendSignal } from '../workflows/shared/messages.js';
import type { ProjectConnection } from './project-workflow.js';
import { SignedClient, envelope } from './signing/signed-client.js';

const LOOK_EVERY_MS = 3000;

/** Tells the project what commands spent with no worker to tell, or left behind when they died. */
export async function tellCommandSpend({ project, registry }: ProjectConnection): Promise<void> {
  const ledger = new Ledger(project);
  try {
    await settleAbandoned(ledger);
    if (JSON.stringify(ledger.record()?.commandSpend) === JSON.stringify(ledger.commandSpend()))
      return;
    await withCommandLock(ledger, () => {
      const body = { spend: ledger.commandSpend() };
      const request = envelope(projectWorkflowId(project), commandSpendSignal.name, body);
      return new SignedClient(registry).signal(request);
    });
  } catch {
    // A workflow that is not running reads the file when it starts, and upkeep tells of the rest.
  }
}

export async function watchCommandSpend(
  link: ProjectConnection,
  shutdown: AbortSignal,
): Promise<void> {
  while (await sleep(LOOK_EVERY_MS, true, { signal: shutdown }).catch(() => false))
    await tellCommandSpend(link);
}
