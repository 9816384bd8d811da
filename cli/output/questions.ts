import { createInterface } from 'node:readline';
import { LizaError } from '../../domain/engine/errors.js';
import { printable, table } from './terminal.js';

export const mayAsk = ({ yes, json }: { yes?: boolean; json?: boolean }): boolean =>
  !yes && !json && !!process.stdin.isTTY && !!process.stdout.isTTY && !!process.stderr.isTTY;

/** Each choice's name, and what it means. */
type Choices<Name extends string> = [Name, string][];

/** Asks on the terminal. Lines that were typed ahead answer later questions. */
export class Questions {
  private terminal?: ReturnType<typeof createInterface>;
  private lines?: AsyncIterator<string>;

  async one<Name extends string>(question: string, choices: Choices<Name>): Promise<Name> {
    const usual = choices.slice(0, 1).map(([name]) => name);
    return (await this.some(question, choices, usual, 1))[0] as Name;
  }

  async some<Name extends string>(
    question: string,
    choices: Choices<Name>,
    usual: Name[],
    most = choices.length,
  ): Promise<Name[]> {
    const rows = choices.map(([name, about], at) => [`  ${at + 1}`, name, about]);
    console.error(printable(`${question}\n${table(rows)}`));
    const named = (word: string): Name | undefined =>
      choices.find(([name], at) => name === word || String(at + 1) === word)?.[0];
    for (;;) {
      const line = await this.line(usual.length ? `[${usual.join(', ')}] > ` : '> ');
      const words = line.toLowerCase().match(/[^\s,]+/g) ?? usual;
      const picked = words.flatMap((word) => named(word) ?? []);
      if (picked.length === words.length && picked.length > 0 && picked.length <= most) {
        console.error();
        return [...new Set(picked)];
      }
      console.error(`Type ${most === 1 ? 'one' : `up to ${most}`} of those names or numbers.`);
    }
  }

  async text(question: string): Promise<string> {
    console.error(printable(question));
    for (;;) {
      const answer = (await this.line('> ')).trim();
      if (answer) return answer;
    }
  }

  close(): void {
    this.terminal?.close();
  }

  async line(prompt: string): Promise<string> {
    // The terminal edits the line itself, so Ctrl-C ends the command as it does any other.
    this.terminal ??= createInterface({ input: process.stdin, terminal: false });
    this.lines ??= this.terminal[Symbol.asyncIterator]();
    process.stderr.write(prompt);
    const next = await this.lines.next();
    if (next.done) throw new LizaError('usage', 'There was no answer, so nothing was changed.');
    return next.value;
  }
}
