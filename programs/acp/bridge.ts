// A program. It holds one turn with an agent that speaks the Agent Client Protocol, and prints
// what happens as events, one to a line. The agent's own stdout goes no further than this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  client,
  ndJsonStream,
  type ClientContext,
  type PromptResponse,
} from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '../../domain/engine/errors.js';
import type { BridgeRequest } from '../../adapters/providers/acp.js';
import { endingOf, failureIn } from './endings.js';
import { answerTo } from './permissions.js';
import { Reporter } from './reporter.js';
import { openSession } from './session.js';

const PARTING_MS = 1500;
const ENDED_BY_TERM = 143;

async function bridge([program = '', ...args]: string[], request: BridgeRequest): Promise<number> {
  const reporter = new Reporter((event) => console.log(JSON.stringify(event)));
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  // An agent that has died is told by its exit.
  child.stdin.on('error', () => undefined);

  let cancel: (() => Promise<void>) | undefined;
  let isCancelled = false;
  const stopped = once(process, 'SIGTERM').then(async () => {
    isCancelled = true;
    await cancel?.().catch(() => undefined);
    await sleep(PARTING_MS);
  });

  async function holdTurn(agent: ClientContext): Promise<number> {
    const { sessionId, canResume, model } = await openSession(agent, request);
    if (isCancelled) return ENDED_BY_TERM;
    reporter.begin(sessionId, model);
    if (canResume) reporter.tell({ type: 'session', id: sessionId });
    cancel = () => agent.notify('session/cancel', { sessionId });
    const prompt = [{ type: 'text' as const, text: request.prompt }];
    const answer: PromptResponse = await agent.request('session/prompt', { sessionId, prompt });
    // Updates that came just before the answer are still on their way to their handler.
    await sleep(0);
    if (answer.usage) reporter.used(answer.usage);
    if (isCancelled) return ENDED_BY_TERM;
    const ending = endingOf(answer.stopReason);
    reporter.tell(ending);
    return ending.type === 'finished' ? 0 : 1;
  }

  const turn = client({ name: 'liza' })
    .onNotification('session/update', ({ params }) => reporter.hear(params))
    .onRequest('session/request_permission', ({ params }) => {
      const kind = reporter.noteCall(params.toolCall);
      return answerTo(isCancelled ? [] : params.options, kind, request.mayEdit);
    })
    .connectWith(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), holdTurn)
    .catch((error: unknown) => {
      const failure = isCancelled ? undefined : failureIn(error);
      if (failure) reporter.tell({ type: 'failure', failure });
      return failure && 1;
    });
  // A helper of a dead agent may keep its stdout open.
  const gone = exited.then(() => sleep(PARTING_MS));
  const status = await Promise.race([turn, stopped, gone]);
  reporter.flush();

  // With its input closed, an agent saves its session and leaves.
  child.stdin.end();
  await Promise.race([exited, sleep(isCancelled ? 0 : PARTING_MS)]);
  child.kill();
  if (isCancelled) return ENDED_BY_TERM;
  if (typeof status === 'number') return status;
  console.error(`${program} broke off before its turn was over. Does this command speak ACP?`);
  return child.exitCode || 1;
}

void json(process.stdin)
  .then((request) => bridge(process.argv.slice(2), request as BridgeRequest))
  .catch((error: unknown) => {
    console.error(`The agent could not start: ${messageOf(error)}`);
    return 1;
  })
  .then((status) => process.stdout.write('', () => process.exit(status)));
