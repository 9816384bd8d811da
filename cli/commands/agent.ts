import { setTimeout as sleep } from 'node:timers/promises';
import { Flags } from '@oclif/core';
import { chooseAgents, nameOf } from '../../adapters/project/choose-agents.js';
import { offerSlot, withdrawSlot } from '../../adapters/project/extra-slots.js';
import type { Settings } from '../../adapters/records/settings.js';
import { TaskLog } from '../../adapters/runs/task-log.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { identify } from '../../adapters/system/process-identity.js';
import { notFoundError } from '../../domain/engine/errors.js';
import type { AgentChoice } from '../../domain/settings.js';
import { suggestion } from '../../domain/wording.js';
import { commandPipeline } from '../client/pipeline-commands.js';
import { Session } from '../client/session.js';
import { announceBilling, settingsForRun, start } from '../client/starting.js';
import { printable } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg, textFlag } from '../shared/flags.js';
import { choiceIn } from '../shared/provider-choice.js';

const LOOK_EVERY_MS = 200;

/** Gives the output of the steps that run in an extra slot, from the step at which each task got it. */
class ExtraSlotLog {
  readonly logs = new Map<string, TaskLog>();
  private current?: TaskLog;

  constructor(
    private readonly ledger: Ledger,
    private readonly extraSlot: string,
    private readonly isVerbose: boolean,
  ) {}

  async *news(): AsyncGenerator<string> {
    const summary = this.ledger
      .record()
      ?.tasks.find(({ extraSlot }) => extraSlot === this.extraSlot)?.summary;
    if (this.current) yield* this.current.news();
    if (summary && !this.logs.has(summary.id)) {
      this.logs.set(
        summary.id,
        new TaskLog(this.ledger.project, summary, this.isVerbose, summary.step),
      );
    }
    const log = summary && this.logs.get(summary.id);
    if (summary && log !== this.current) yield `=== ${summary.id}`;
    this.current = log;
  }
}

export default class Agent extends LizaCommand<typeof Agent> {
  static override summary = 'Add a slot for one role while this command runs, and stream its work.';
  static override description =
    'It starts the project if need be. Ctrl-C takes the slot away; a run under way is finished.';
  static override examples = ['liza agent coder --cli codex'];
  static override args = { role: requiredArg('A role of the pipeline.') };
  static override flags = {
    cli: textFlag('PROVIDER', "Its provider, or provider/model. The default is the role's.", {
      aliases: ['provider'],
    }),
    'agent-id': Flags.string({ hidden: true }),
    'no-log': Flags.boolean({ hidden: true }),
  };

  protected async perform(): Promise<Outcome> {
    const { role } = this.args;
    const place = await this.place();
    const settings = await settingsForRun(place);
    const roles = Object.keys(settings.pipeline?.roles ?? {});
    if (!roles.includes(role)) {
      throw notFoundError(
        `The pipeline has no role ${JSON.stringify(role)}. ${suggestion(role, roles)}`,
      );
    }
    const choice = await this.choice(settings, place.project.root);
    await announceBilling(place, settings, choice);
    const self = identify(process.pid) ?? { pid: process.pid, started: '' };
    const id = `${role}-${process.pid}`;
    let isEnded = false;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
      process.on(signal, () => (isEnded = true));

    const session = await Session.open(place, { forAgents: true });
    const { project, ledger } = session;
    await offerSlot(project, { id, role, choice, process: self });
    const { mode = 'idle', run } = ledger.record() ?? {};
    const options = { bringBase: true, allowRedBase: false, ...run, accept: false };
    if (mode === 'idle') await start(session, settings, { ...options, untilSettled: true });
    await commandPipeline(session, { type: 'analyze' });
    this.say(
      `This is a slot for ${role}${choice ? `, on ${nameOf(choice)}` : ''}. Ctrl-C ends it.`,
    );

    const log = new ExtraSlotLog(ledger, id, this.flags.verbose);
    const print = this.flags.json ? this.say : (line: string) => console.log(printable(line));
    while (!isEnded) {
      for await (const line of log.news()) print(line);
      await session.whileWatching(sleep(LOOK_EVERY_MS));
    }
    await withdrawSlot(project, id);
    await commandPipeline(session, { type: 'analyze' });
    return {
      result: { role, tasks: [...log.logs.keys()] },
      text: 'The slot is gone. liza status shows what goes on.',
    };
  }

  private async choice({ config }: Settings, root: string): Promise<AgentChoice | undefined> {
    if (this.flags.cli === undefined) return undefined;
    const choice = choiceIn(this.flags.cli, '--cli');
    await chooseAgents(
      { ...config, agents: { ...config.agents, roles: { [this.args.role]: [choice] } } },
      root,
    );
    return choice;
  }
}
