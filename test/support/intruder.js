import { randomUUID } from 'node:crypto';
import { RawValue } from '@temporalio/common';

/** What a program without the key can do on a scenario's own server. */
export function intruderOn(client, project) {
  const { workflowService: service } = client;
  const namespace = 'default';
  const handle = (name) => client.workflow.getHandle(`${project}/${name}`);
  const envelope = (name, kind, body) => ({
    workflow: `${project}/${name}`,
    kind,
    requestId: randomUUID(),
    body,
  });

  /** The attributes of one kind of event in a workflow's history, oldest first. */
  const read = async (name, kind) =>
    (await handle(name).fetchHistory()).events.flatMap(
      (event) => event[`${kind}EventAttributes`] ?? [],
    );

  /** Starts a workflow of its own, and answers its first task as a worker would. */
  async function scheduleCopy({ activityId, activityType, taskQueue, input }) {
    const name = randomUUID();
    const own = await client.workflow.start('own', { workflowId: name, taskQueue: name });
    const { taskToken } = await client.withDeadline(Date.now() + 60_000, () =>
      service.pollWorkflowTaskQueue({ namespace, taskQueue: { name } }),
    );
    const copy = {
      activityId,
      activityType,
      taskQueue,
      input,
      startToCloseTimeout: { seconds: 60 },
    };
    await service.respondWorkflowTaskCompleted({
      namespace,
      taskToken,
      commands: [{ commandType: 1, scheduleActivityTaskCommandAttributes: copy }],
    });
    return own;
  }

  return {
    handle,
    envelope,
    read,
    scheduleCopy,
    copyOf: ({ payloads: [payload] }) => RawValue.fromPayload(payload),
    /** Gives the type of the failure, or 'accepted'. */
    update: (name, kind, args, updateId) =>
      handle(name)
        .executeUpdate(kind, { args, updateId })
        .then(
          () => 'accepted',
          (error) => error.cause?.type ?? error,
        ),
    start: (name, type, taskQueue, args) =>
      client.workflow.start(type, { workflowId: `${project}/${name}`, taskQueue, args }),
  };
}
