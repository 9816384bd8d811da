import { setTimeout as sleep } from 'node:timers/promises';
import * as temporal from '@temporalio/client';
import type { SignalDefinition, UpdateDefinition } from '@temporalio/common';
import { openProject, type Project } from '../../adapters/project/project.js';
import { currentTrouble, liveWorker, pidFile } from '../../adapters/project/worker-presence.js';
import { Ledger } from '../../adapters/store/ledger.js';
import { assertRoom, isDiskFull } from '../../adapters/system/disk.js';
import { Silence } from '../../adapters/system/pulse.js';
import { messageOf, serverError, validationError } from '../../domain/engine/errors.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import type { Envelope } from '../../domain/envelope.js';
import { ensureWorker, replaceUnfitWorker } from '../../worker/control.js';
import { deliverPendingStop, startProject } from '../../worker/project-workflow.js';
import { connectClient, outageOf, refusalIn } from '../../worker/server/connection.js';
import type { Endpoint } from '../../worker/server/endpoint.js';
import { tendServer } from '../../worker/server/tending.js';
import { Registry } from '../../worker/signing/registry.js';
import { envelope, SignedClient } from '../../worker/signing/signed-client.js';
import { newsFilter } from '../output/news.js';
import type { Place } from '../shared/base.js';
import { assertNoStrayExport } from './stray-export.js';

interface Purpose {
  /** Whether agents may start because of this command, and so must get its environment. */
  forAgents?: boolean;
  isImport?: boolean;
  /** A full disk is an error, and not a reason to wait. */
  needsRoom?: boolean;
}

const OUTAGE_PATIENCE_MS = 60_000;
const WATCH_MS = 500;
const LONG_CALL_MS = 5000;
const MOST_MISSES = 6;

/** A connection to the project's workflows. It starts the server, and the worker when one is due. */
export class Session {
  readonly ledger: Ledger;
  readonly registry: Registry;
  private readonly signedClient: SignedClient;
  private readonly isNews = newsFilter();
  private readonly workerSilence = new Silence();

  private constructor(
    readonly project: Project,
    readonly endpoint: Endpoint,
    readonly client: temporal.Client,
    readonly say: Place['say'],
    private readonly purpose: Purpose,
  ) {
    this.ledger = new Ledger(project);
    this.registry = new Registry(project, client);
    this.signedClient = new SignedClient(this.registry, (trouble) => this.tell(trouble));
  }

  static async open(place: Place, purpose: Purpose = {}): Promise<Session> {
    if (!purpose.isImport) await assertNoStrayExport(place.ledger);
    const project = await openProject(place.repository);
    await replaceUnfitWorker(project, purpose.forAgents ?? false);
    const endpoint = await tendServer(project, place.say);
    const session = new Session(
      project,
      endpoint,
      await connectClient(endpoint),
      place.say,
      purpose,
    );
    await session.patiently(() => startProject(session));
    await session.patiently(() => deliverPendingStop(session));
    return session;
  }

  /** A call to a server that has frozen would neither end nor fail. */
  private async unlessServerHangs<T>(call: Promise<T>): Promise<T> {
    const done = call.then((value) => ({ value }));
    for (let misses = 0; ;) {
      const finished = await Promise.race([done, sleep(LONG_CALL_MS, undefined, { ref: false })]);
      if (finished) return finished.value;
      await tendServer(this.project, this.say);
      const outage = await outageOf(this.client, this.endpoint);
      misses = outage ? misses + 1 : 0;
      if (misses > 1) this.tell(outage);
      if (misses === MOST_MISSES) throw serverError(`${outage} Try liza doctor.`);
    }
  }

  /** Rides out a server that is being restarted. Whatever is sent twice counts once. */
  private async patiently<T>(call: () => Promise<T>): Promise<T> {
    let since: number | undefined;
    for (;;) {
      try {
        return await this.unlessServerHangs(call());
      } catch (error) {
        if (error instanceof temporal.WorkflowUpdateFailedError) {
          throw validationError(messageOf(error.cause ?? error));
        }
        const refusal = refusalIn(error);
        if (refusal) throw refusal;
        const isOutage =
          error instanceof temporal.ServiceError ||
          error instanceof temporal.WorkflowUpdateRPCTimeoutOrCancelledError;
        if (!isOutage) throw error;
        since ??= Date.now();
        if (Date.now() - since > OUTAGE_PATIENCE_MS) {
          const cause = messageOf(error.cause ?? error);
          const message = `The Temporal server does not answer (${cause}). Try liza doctor.`;
          throw serverError(message);
        }
        await tendServer(this.project, this.say);
        await sleep(WATCH_MS);
      }
    }
  }

  /** Starts the worker again if it is gone, and tells of work that it keeps failing at. */
  async watchWorker(): Promise<void> {
    const { project } = this;
    const trouble = await currentTrouble(project);
    if (this.purpose.needsRoom) {
      await assertRoom([project.root, project.home]);
      if (isDiskFull(trouble)) throw new Error(trouble);
    }
    await ensureWorker(project);
    this.tell(trouble);
    // It has no supervisor, and a person may have suspended it.
    const frozen = this.workerSilence.frozen(await liveWorker(project), pidFile(project));
    if (frozen?.foreground)
      this.tell(`liza worker (pid ${frozen.pid}) is frozen. Let it go on, or run liza down.`);
  }

  private tell(trouble?: string): void {
    if (trouble && this.isNews(trouble)) this.say(`Waiting, and trying again: ${trouble}`);
  }

  async whileWatching<T>(work: Promise<T>): Promise<T> {
    const done = work.then((value) => ({ value }));
    done.catch(() => undefined);
    for (;;) {
      await this.watchWorker();
      const finished = await Promise.race([done, sleep(WATCH_MS)]);
      if (finished) return finished.value;
    }
  }

  async update<Body, Result>(
    definition: UpdateDefinition<Envelope<Result>, [Envelope<Body>]>,
    body: Body,
    workflow = projectWorkflowId(this.project),
  ): Promise<Result> {
    const request = envelope(workflow, definition.name, body);
    const sending = this.deliver(workflow, () => this.signedClient.update<Result>(request));
    return (await this.whileWatching(sending)).body;
  }

  signal<Body>(definition: SignalDefinition<[Envelope<Body>]>, body: Body): Promise<void> {
    const request = envelope(projectWorkflowId(this.project), definition.name, body);
    return this.deliver(request.workflow, () => this.signedClient.signal(request));
  }

  /** Starts the project's workflow again if it has ended since the session began. */
  private deliver<T>(workflow: string, send: () => Promise<T>): Promise<T> {
    return this.patiently(() =>
      send().catch(async (error: unknown) => {
        const isProject = workflow === projectWorkflowId(this.project);
        if (!isProject || !(error instanceof temporal.WorkflowNotFoundError)) throw error;
        await startProject(this);
        return send();
      }),
    );
  }
}
