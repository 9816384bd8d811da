import { setTimeout as sleep } from 'node:timers/promises';
import { evictTask, hostedTasksOf } from '../../activities/hosts/away-activities.js';
import { currentTrouble } from '../../adapters/project/worker-presence.js';
import { messageOf, serverError } from '../../domain/engine/errors.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import { type Offer, OFFERS_BEFORE_LOSS, type Welcome } from '../../domain/engine/project/hosts.js';
import { offerUpdate } from '../../workflows/shared/messages.js';
import type { Say } from '../server/binary.js';
import { keyFile } from '../signing/key.js';
import type { Registry } from '../signing/registry.js';
import { envelope, SignedClient } from '../signing/signed-client.js';

const RETRY_MS = 2000;

/** Tells the project that this host lives, and drops the tasks that it has lost meanwhile. */
export async function keepOffering(
  registry: Registry,
  offer: Offer,
  { say, shutdown }: { say: Say; shutdown: AbortSignal },
): Promise<void> {
  const { project } = registry;
  const signedClient = new SignedClient(registry);
  const workflow = projectWorkflowId(project);
  const pause = offer.lostAfterMs / OFFERS_BEFORE_LOSS;
  let lastNews = '';
  const tell = (news: string): void => void (news !== lastNews && say((lastNews = news)));

  async function offerOnce(): Promise<void> {
    const { status } = await registry.inspect(workflow);
    if (status === 'foreign') {
      const fix = "Copy keys/signing.key from the home's LIZA_HOME over it.";
      throw serverError(`${keyFile()} is not the key of ${project.id}. ${fix}`);
    }
    if (status !== 'running') {
      const fix = 'Check the id, or run liza run at its home.';
      throw serverError(`The project ${project.id} is not on this server. ${fix}`);
    }
    // Listed first: a task that arrives later may be missing from the answer.
    const hostedTasks = await hostedTasksOf(project);
    const request = envelope(workflow, offerUpdate.name, {
      ...offer,
      trouble: await currentTrouble(project),
    });
    const silence = "The project's home does not answer, so the project waits. Run liza run there.";
    const patience = setTimeout(() => tell(silence), 2 * pause);
    const { body } = await signedClient
      .update<Welcome>(request)
      .finally(() => clearTimeout(patience));
    tell(body.unfit ? `This host gets no work. ${body.unfit}` : `${offer.name} takes work.`);
    for (const hosted of hostedTasks.filter(({ sequence }) => !body.tasks.includes(sequence))) {
      if (await evictTask(project, hosted))
        say(`Task ${hosted.id} has gone elsewhere. Its work here is under refs/liza/saved/.`);
    }
  }

  while (!shutdown.aborted) {
    const wait = await offerOnce().then(
      () => pause,
      (error: unknown) => (tell(messageOf(error)), Math.min(pause, RETRY_MS)),
    );
    await sleep(wait, undefined, { signal: shutdown }).catch(() => undefined);
  }
}
