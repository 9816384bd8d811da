import { RequestError, type StopReason } from '@agentclientprotocol/sdk/unstable';
import type { FailureKind, ProviderFailure } from '../../domain/scheduling/provider-failure.js';
import { kindOfError } from '../../adapters/providers/formats/failure-kinds.js';
import { failureOf } from '../../adapters/providers/formats/json-lines.js';
import type { AgentEvent } from '../../adapters/providers/provider.js';

/** A failure that the bridge itself has found. */
export class AcpRefusal extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

// The first is the protocol's. The others are vibe's.
const KIND_OF_CODE = new Map<number, FailureKind>([
  [-32000, 'login'],
  [-31001, 'rate_limit'],
  [-31004, 'overflow'],
]);

/** Undefined for a broken connection, which is a crash and no answer of the agent's. */
export function failureIn(error: unknown): ProviderFailure | undefined {
  if (error instanceof AcpRefusal) return { kind: error.kind, message: error.message };
  if (!(error instanceof RequestError)) return undefined;
  const { code, data } = error;
  // The protocol's name for every unnamed error would read as a fault of the provider's server.
  const said = error.message.replace(/^Internal error:? ?/, '');
  const message = [said, data && JSON.stringify(data)].filter(Boolean).join(' ') || error.message;
  const status = code >= 400 && code < 600 ? code : undefined;
  const told = said || data ? kindOfError(message, status) : 'other';
  return failureOf(told === 'quota' ? told : (KIND_OF_CODE.get(code) ?? told), message);
}

export function endingOf(reason: StopReason): AgentEvent {
  // A turn that was only too long is resumed with a reminder, like any that ends unreported.
  if (reason === 'end_turn' || reason === 'max_turn_requests') return { type: 'finished' };
  const kind = reason === 'max_tokens' ? 'overflow' : 'other';
  return { type: 'failure', failure: { kind, message: `The agent ended its turn: ${reason}.` } };
}
