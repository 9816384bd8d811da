import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Notice } from '../../adapters/notify/channel.js';
import { channelsOf, send } from '../../adapters/notify/send.js';
import { readMembership } from '../../adapters/project/membership.js';
import { storedSettings } from '../../adapters/records/settings.js';
import { configError } from '../../domain/engine/errors.js';
import { NOTIFY_DEFAULTS } from '../../domain/input/config/notify.js';
import type { NotifySettings } from '../../domain/settings.js';
import { table } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { switchFlag } from '../shared/flags.js';

interface Row {
  name: string;
  on: boolean;
  /** Absent unless it was tried. */
  ok?: boolean;
  detail: string;
}

function rowsOf({ bell, desktop, webhookEnv, command }: NotifySettings): Row[] {
  const lack = webhookEnv && !process.env[webhookEnv] ? ', which is not set' : '';
  return [
    { name: 'bell', on: bell, detail: '' },
    { name: 'desktop', on: Boolean(desktop), detail: '' },
    { name: 'webhook', on: Boolean(webhookEnv), detail: webhookEnv ? `$${webhookEnv}${lack}` : '' },
    { name: 'command', on: Boolean(command), detail: command ?? '' },
  ];
}

async function tried(row: Row, settings: NotifySettings, cwd: string): Promise<Row> {
  const channel = channelsOf(settings).find((name) => name === row.name);
  if (channel) {
    const title = `Liza in ${basename(cwd)}: a test`;
    const notice: Notice = { kind: 'test', title, text: 'Notifications reach you here.' };
    const setback = await send(channel, notice, { settings, cwd });
    return { ...row, ok: !setback, detail: setback?.reason ?? row.detail };
  }
  if (!row.on) return row;
  if (!process.stderr.isTTY) return { ...row, detail: 'This is no terminal.' };
  process.stderr.write('\x07');
  return { ...row, ok: true };
}

const stateOf = ({ on, ok }: Row): string =>
  ok === undefined ? (on ? 'on' : 'off') : ok ? 'sent' : 'FAILED';

export default class Notify extends LizaCommand<typeof Notify> {
  static override summary = 'Show how Liza tells you that it needs you, or try each way.';
  static override description = 'Set them under notify in .liza/config.yaml.';
  static override examples = ['liza notify', 'liza notify --test'];
  static override flags = {
    test: switchFlag('Send a test through each channel that is on.'),
  };

  protected async perform(): Promise<Outcome> {
    const { project } = await this.place();
    const { notify: settings = NOTIFY_DEFAULTS } = (await readMembership(project)).config;
    const channels = await Promise.all(
      rowsOf(settings).map(async (row) =>
        this.flags.test ? tried(row, settings, project.root) : row,
      ),
    );
    const stored = await storedSettings(project);
    const lines = [
      table(channels.map((row) => [row.name, stateOf(row), row.detail])),
      !channelsOf(settings).length &&
        'To hear of a run with no terminal open, set notify.desktop, notify.webhook_env or notify.command with liza config set.',
      stored &&
        !isDeepStrictEqual(stored.config.notify, settings) &&
        'The project gets these settings with the next liza run or liza resume.',
    ];
    const text = lines.filter(Boolean).join('\n');
    if (channels.some(({ ok }) => ok === false)) {
      const error = configError(`Not every channel works.\n${text}`);
      throw Object.assign(error, { details: { channels } });
    }
    return { result: { channels }, text, isAnswer: true };
  }
}
