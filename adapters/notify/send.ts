// Needs no worker and no project: a title, a text and the settings are enough.
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../domain/engine/errors.js';
import type { NotifySettings } from '../../domain/settings.js';
import { REDACTED } from '../secrets/redactor.js';
import type { Notice, Sending, ChannelFailure } from './channel.js';
import { command, desktop } from './programs.js';
import { webhook } from './webhook.js';

const CHANNELS = { desktop, webhook, command };
export type ChannelName = keyof typeof CHANNELS;

const TIMEOUT_MS = 10_000;
const LONGEST_TEXT = 3500;

export type SendOptions = Partial<Sending> & { settings: NotifySettings; timeoutMs?: number };

/** Those that are on. The bell is not among them, since it needs a terminal. */
export const channelsOf = (settings?: NotifySettings): ChannelName[] =>
  (['desktop', 'webhook', 'command'] as const).filter(
    (name) => settings?.[name === 'webhook' ? 'webhookEnv' : name],
  );

function plain(text: string, secret?: string): string {
  const shown = stripVTControlCharacters(secret ? text.replaceAll(secret, REDACTED) : text);
  const letters = [...shown.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')];
  return letters.slice(0, LONGEST_TEXT).join('') + (letters.length > LONGEST_TEXT ? '…' : '');
}

/** One try on one channel. It never throws, and answers nothing if the notice was taken. */
export async function send(
  channel: ChannelName,
  notice: Notice,
  { settings, cwd = '.', env = process.env, signal, timeoutMs = TIMEOUT_MS }: SendOptions,
): Promise<ChannelFailure | undefined> {
  const secret = settings.webhookEnv && env[settings.webhookEnv]?.trim();
  const deadline = AbortSignal.timeout(timeoutMs);
  const setback = await CHANNELS[channel](
    { ...notice, title: plain(notice.title, secret), text: plain(notice.text, secret) },
    { settings, cwd, env, signal: signal ? AbortSignal.any([signal, deadline]) : deadline },
  ).catch((error: unknown): ChannelFailure => ({ reason: messageOf(error) }));
  if (setback && deadline.aborted) return { reason: `It took over ${timeoutMs / 1000} s.` };
  return setback && { ...setback, reason: plain(setback.reason, secret) };
}
