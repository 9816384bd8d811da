import type { NotifySettings } from '../../domain/settings.js';

export interface Notice {
  title: string;
  text: string;
  /** The same each time that this notice is sent, so that a receiver can drop a repeat. */
  id?: string;
  kind?: 'needs_you' | 'run_ended' | 'test';
}

export interface ChannelFailure {
  reason: string;
  /** Another try would end the same way. */
  isLasting?: boolean;
}

export interface Sending {
  settings: NotifySettings;
  /** Where a command runs. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Ends the try. */
  signal: AbortSignal;
}

/** Answers nothing if the notice was taken. */
export type Channel = (notice: Notice, sending: Sending) => Promise<ChannelFailure | undefined>;

export const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
