import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, WorkflowNotFoundError, WorkflowUpdateFailedError } from '@temporalio/client';
import { ApplicationFailure, RawValue } from '@temporalio/common';
import { behindTrouble } from '../../adapters/project/worker-presence.js';
import { RENEWING, serverError, UNSIGNED } from '../../domain/engine/errors.js';
import { ENGINE_VERSION } from '../../domain/engine/version.js';
import type { Envelope } from '../../domain/envelope.js';
import { knockSignal } from '../../workflows/shared/messages.js';
import { isNotReady } from '../server/connection.js';
import { signingKey } from './key.js';
import type { Registry } from './registry.js';
import { type Sealed, sign, type SignedSubject, UNOPENED, verify } from './seal.js';

const MOST_TRIES = 3;
const LOOK_AGAIN_MS = 500;
const CATCH_UP_MS = 5 * 60_000;

export const envelope = <Body>(workflow: string, kind: string, body: Body): Envelope<Body> => ({
  workflow,
  kind,
  requestId: randomUUID(),
  body,
});

export const signedValue = (subject: SignedSubject, value: unknown, at = Date.now()): RawValue =>
  RawValue.fromPayload(sign(signingKey(), subject, JSON.stringify(value), { at }));

const wasRefused = (error: unknown, type: string): boolean =>
  error instanceof WorkflowUpdateFailedError &&
  error.cause instanceof ApplicationFailure &&
  error.cause.type === type;

/** Sends a command's messages. Each call signs anew, so an honest retry is never taken for a copy. */
export class SignedClient {
  private readonly client: Client;

  constructor(
    private readonly registry: Registry,
    private readonly tell: (trouble: string) => void = () => undefined,
  ) {
    const { connection, options } = registry.client;
    const dataConverter = { payloadCodecs: [UNOPENED] };
    this.client = new Client({
      connection,
      namespace: options.namespace,
      dataConverter,
      workflow: { queryRejectCondition: 'NOT_OPEN' },
    });
  }

  /** A message is dated to the start of the run that it is for, so this machine's clock has no say. */
  private async runOf(workflow: string): Promise<{ begunAt: number; isBehind: boolean }> {
    const standing = await this.registry.inspect(workflow);
    if (standing.status === 'running') return standing;
    throw new WorkflowNotFoundError(`${workflow} is not running.`, workflow, undefined);
  }

  /** Any event, a knock too, sets the server's count of tries back, and with it the time allowed. */
  private async caughtUp(workflow: string): Promise<{ begunAt: number }> {
    for (let waited = 0; waited < CATCH_UP_MS; waited += LOOK_AGAIN_MS) {
      const run = await this.runOf(workflow);
      if (!run.isBehind) return run;
      if (!waited) this.tell(behindTrouble(this.registry.project));
      await sleep(LOOK_AGAIN_MS);
    }
    throw serverError(behindTrouble(this.registry.project));
  }

  private signalAt(request: Envelope<unknown>, at: number): Promise<void> {
    const { workflow, kind } = request;
    const input = signedValue(['signal', workflow, kind], request, at);
    return this.client.workflow.getHandle(workflow).signal(kind, input);
  }

  async signal(request: Envelope<unknown>): Promise<void> {
    await this.signalAt(request, (await this.runOf(request.workflow)).begunAt);
  }

  /** Undefined unless the workflow is running, and this key's worker answers in time. */
  async query<Result>(workflow: string, name: string, waitMs: number): Promise<Result | undefined> {
    const asking = (): Promise<Sealed | undefined> =>
      this.client.workflow.getHandle(workflow).query(name);
    const answer = await this.client
      .withDeadline(Date.now() + waitMs, asking)
      .catch(() => undefined);
    const isOurs =
      verify(signingKey(), ['answer', workflow, 'query'], answer)?.engine === ENGINE_VERSION;
    return isOurs && answer?.text ? (JSON.parse(answer.text) as Result) : undefined;
  }

  async update<Result>(request: Envelope<unknown>, tries = 1): Promise<Envelope<Result>> {
    const { workflow, kind, requestId: updateId } = request;
    const { begunAt: at } = await this.caughtUp(workflow);
    await this.signalAt(envelope(workflow, knockSignal.name, {}), at);
    const args: [RawValue] = [signedValue(['update', workflow, kind, updateId], request, at)];
    let reply: Sealed | undefined;
    try {
      const handle = this.client.workflow.getHandle(workflow);
      reply = await handle.executeUpdate<Sealed | undefined, [RawValue]>(kind, { args, updateId });
    } catch (error) {
      // The workflow was started again while the update was on its way.
      if (wasRefused(error, UNSIGNED) && tries < MOST_TRIES) return this.update(request, tries + 1);
      if (!wasRefused(error, RENEWING) && !isNotReady(error)) throw error;
      await sleep(LOOK_AGAIN_MS);
      return this.update(request, tries);
    }
    if (reply && verify(signingKey(), ['reply', workflow, updateId], reply)) {
      return JSON.parse(reply.text) as Envelope<Result>;
    }
    await this.registry.alarm({ what: 'reply', name: kind, workflow, isCopy: false });
    throw serverError(
      "The answer to this command is not signed with Liza's key: another program answered in the " +
        "worker's place. See liza status for what was done, and end that program.",
    );
  }
}
