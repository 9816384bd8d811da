import { configError, LizaError } from '../../domain/engine/errors.js';
import { listSome } from '../../domain/engine/text.js';

/**
 * - `login`: the credentials are missing, wrong or too weak.
 * - `refused`: the service understood, and will answer the same again.
 * - `limited`: it asks to be left alone until `retryAt`.
 * - `passing`: it could not be reached, or failed. A write may have been carried out even so.
 */
type ServiceFault = 'login' | 'refused' | 'limited' | 'passing';

export class ServiceError extends LizaError {
  constructor(
    readonly fault: ServiceFault,
    message: string,
    readonly details: { status?: number; body?: unknown; retryAt?: number } = {},
  ) {
    super('service', message);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ServiceError =>
  error instanceof ServiceError &&
  error.fault !== 'limited' &&
  statuses.includes(error.details.status ?? 0);

/** For `.catch`: these statuses mean "there is none", or "that was done already". */
export const ignoring =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  };

/** For `.catch`, where only the words of a refusal tell that it was done already. */
export const ignoringWords =
  (words: RegExp) =>
  (error: unknown): undefined => {
    if (hasStatus(error, 400, 404) && words.test(error.message)) return undefined;
    throw error;
  };

/** The value of the first of these variables that is set. */
export function credential(env: NodeJS.ProcessEnv, service: string, ...names: string[]): string {
  const value = names.map((name) => env[name]?.trim()).find(Boolean);
  // Node would quote such a value in its own complaint.
  if (value && /^[ -~]+$/.test(value)) return value;
  const cause = value ? 'holds a character that no token has. Copy it again' : 'is not set. Set it';
  throw new ServiceError('login', `${names[0]}, which ${service} needs, ${cause}, and run again.`);
}

export function required(value: string | undefined, service: string, key: string): string {
  if (value) return value;
  throw configError(`${service} needs its ${key}. Set that in .liza/config.yaml.`);
}

/** A server's address, which may come from a variable that nothing has checked. */
export function addressOf(written: string): string {
  const address = written.trim().replace(/\/+$/, '');
  if (/^https?:\/\/[^@\s]+$/i.test(address) && URL.canParse(address)) return address;
  const fix = 'Give one such as https://git.example.com, with no password.';
  throw configError(`The service's base URL is no address. ${fix}`);
}

export function notAmong(
  service: string,
  what: string,
  wanted: string,
  known: { name: string }[],
): ServiceError {
  const names = known.map(({ name }) => name);
  const fix = `It has: ${listSome(names, 30) || 'none'}. Name one of them in .liza/config.yaml.`;
  return new ServiceError('refused', `${service} has no ${what} ${JSON.stringify(wanted)}. ${fix}`);
}
