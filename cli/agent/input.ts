import { closeSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import { firstInvalid, textOf } from '../../adapters/system/decode.js';
import { LizaError, messageOf, usageError, validationError } from '../../domain/engine/errors.js';
import { MAX_REQUEST_BYTES } from '../../domain/requests/agent-request.js';
import type { Arguments } from './arguments.js';

/** Reads no further than the limit, so that a huge or endless file is refused at once. */
function readStart(file: number): Buffer {
  const bytes = Buffer.allocUnsafe(MAX_REQUEST_BYTES + 1);
  let length = 0;
  for (let count = 1; count > 0 && length < bytes.length; length += count) {
    count = readSync(file, bytes, length, bytes.length - length, null);
  }
  return bytes.subarray(0, length);
}

function decode(bytes: Buffer): string {
  const text = textOf(bytes);
  if (firstInvalid(text, bytes) >= 0) throw new Error('it is not UTF-8 text');
  return text.replaceAll('\r\n', '\n');
}

/** The values of one command line. */
export class Input {
  constructor(private readonly parsed: Arguments) {}

  all(flag: string): string[] | undefined {
    return this.parsed.flags.get(flag);
  }

  one(flag: string): string | undefined {
    const [value, ...others] = this.all(flag) ?? [];
    if (others.every((other) => other === value)) return value;
    throw usageError(`--${flag} was given more than once. Join the values into one.`);
  }

  some(...flags: string[]): Record<string, string | undefined> {
    return Object.fromEntries(flags.map((flag) => [flag, this.one(flag)]));
  }

  /** The text of the file that `flag` names; `-` is stdin. */
  file(flag: string): string | undefined {
    const name = this.one(flag);
    if (name === undefined) return undefined;
    const fault = (problem: string): LizaError =>
      validationError(`The file ${JSON.stringify(name)} of --${flag} ${problem}`);
    let bytes: Buffer;
    try {
      const file = name === '-' ? 0 : openSync(resolve(this.one('project-root') ?? '', name), 'r');
      bytes = readStart(file);
      if (file !== 0) closeSync(file);
    } catch (error) {
      throw fault(`cannot be read (${messageOf(error)}). Check its path.`);
    }
    if (bytes.length > MAX_REQUEST_BYTES) throw fault('is over the limit of 1 MB. Shorten it.');
    try {
      return decode(bytes);
    } catch {
      throw fault('is not UTF-8 text. Save it as UTF-8.');
    }
  }

  /** JSON given in place, or in the file that `flag` names. */
  json(flag: string): unknown {
    const value = this.one(flag);
    if (value === undefined) return undefined;
    const text = /^\s*[[{]/.test(value) ? value : (this.file(flag) ?? '');
    try {
      return JSON.parse(text);
    } catch (error) {
      throw validationError(
        `--${flag} is not valid JSON (${messageOf(error)}). Correct it and run the command again.`,
      );
    }
  }
}
