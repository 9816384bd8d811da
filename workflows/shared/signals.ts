import {
  getExternalWorkflowHandle,
  isCancellation,
  setHandler,
  uuid4,
  type SignalDefinition,
} from '@temporalio/workflow';
import type { Envelope } from '../../domain/envelope.js';

/** Answers false when the workflow has ended. The project finds and restarts those. */
export async function send<Body>(
  workflow: string,
  signal: SignalDefinition<[Envelope<Body>]>,
  body: Body,
): Promise<boolean> {
  try {
    const envelope = { workflow, kind: signal.name, requestId: uuid4(), body };
    await getExternalWorkflowHandle(workflow).signal(signal, envelope);
    return true;
  } catch (error) {
    if (isCancellation(error)) throw error;
    return false;
  }
}

export function receive<Body>(
  signal: SignalDefinition<[Envelope<Body>]>,
  handle: (body: Body) => void,
): void {
  setHandler(signal, (envelope) => handle(envelope.body));
}

export const replyTo = <Body>(request: Envelope<unknown>, body: Body): Envelope<Body> => ({
  ...request,
  kind: `${request.kind}:result`,
  body,
});
