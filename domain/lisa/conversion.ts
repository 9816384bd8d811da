import { messageOf } from '../engine/errors.js';
import { withValues, type ConfigChange } from '../input/config/edit.js';
import { parseConfig } from '../input/config/config.js';
import { isMapping } from '../yaml/values.js';
import type { Config } from '../settings.js';

/** `key` is lisa's. */
export interface ConversionNote {
  key: string;
  reason: string;
}

export interface Conversion {
  changes: ConfigChange[];
  report: ConversionReport;
}

export interface ConversionReport {
  carried: { key: string; to: string }[];
  /** Of what was carried, and works differently here. */
  notes: ConversionNote[];
  left: ConversionNote[];
}

function leavesOf(value: unknown, path: string[] = []): [string, unknown][] {
  if (isMapping(value))
    return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
  // lisa writes an empty value for a key that does not apply.
  const isEmpty =
    value === null || (typeof value === 'string' ? !value.trim() : !(value as unknown[]).length);
  return isEmpty
    ? []
    : [[path.join('.').toLowerCase(), typeof value === 'string' ? value.trim() : value]];
}

/** Keeps account of lisa's keys, so that each is carried over, holds already, or is named. */
export class Converter {
  readonly result: Conversion = { changes: [], report: { carried: [], notes: [], left: [] } };
  private readonly open: Map<string, unknown>;

  /** `vet` throws for a config that cannot be used here. */
  constructor(
    lisa: unknown,
    private text: string,
    private readonly vet: (config: Config) => void,
  ) {
    this.open = new Map(leavesOf(lisa));
  }

  get config(): Config {
    return parseConfig(this.text, 'config');
  }

  peek = (key: string): unknown => this.open.get(key);

  /** In lower case. Undefined unless it is a single value. */
  word(key: string): string | undefined {
    const value = this.peek(key);
    return typeof value === 'string' ? value.toLowerCase() : undefined;
  }

  /** Answers whether it was carried. A value that Liza refuses is left, with the refusal. */
  carry(key: string, to: string, convert = (value: unknown): unknown => value): boolean {
    if (!this.open.has(key)) return false;
    try {
      const change: ConfigChange = [to, convert(this.peek(key))];
      const text = withValues(this.text, [change]);
      this.vet(parseConfig(text, 'config'));
      this.text = text;
      this.result.changes.push(change);
    } catch (error) {
      this.leave(key, messageOf(error));
      return false;
    }
    this.open.delete(key);
    this.result.report.carried.push({ key, to });
    return true;
  }

  note(key: string, reason: string): void {
    this.result.report.notes.push({ key, reason });
  }

  /** Leaves the key, or all that is still open under it. The empty key stands for the whole file. */
  leave(key: string, reason: string): void {
    for (const one of this.open.keys()) {
      if (key && one !== key && !one.startsWith(`${key}.`)) continue;
      this.open.delete(one);
      this.result.report.left.push({ key: one, reason });
    }
  }

  /** Settles a key whose value asks for what Liza does anyway. */
  holds(key: string, same: RegExp): void {
    if (same.test(this.word(key) ?? '')) this.open.delete(key);
  }

  /** For a key that Liza has no choice for: any other value is left. */
  fixed(key: string, same: RegExp, reason: string): void {
    this.holds(key, same);
    this.leave(key, reason);
  }
}
