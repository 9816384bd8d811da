import { rm } from 'node:fs/promises';
import { createInterface, type Interface } from 'node:readline';
import { writeText } from '../../../adapters/system/files.js';
import { LizaError } from '../../../domain/engine/errors.js';
import { issueAt } from '../../../domain/plans/issues.js';
import { indent, printable } from '../../output/terminal.js';
import { edited } from './editor.js';
import type { PlanSession } from './session.js';
import { issueLine, issueText, placeOf, planText } from './words.js';

const COMMANDS = ['create', 'view', 'edit', 'move', 'delete', 'regenerate', 'quit'] as const;
const MENU = 'create, view [N], edit [N], move N TO, delete N, regenerate FEEDBACK, quit';

const show = (text: string): void => console.error(printable(text));
const isSlip = (error: unknown): error is LizaError =>
  error instanceof LizaError && error.code === 'validation';

/** The person's turns of a session, line by line on a terminal. */
export class Dialogue {
  private input?: Interface;
  private lines?: AsyncIterator<string, undefined>;
  private hasQuit = false;

  constructor(
    private readonly session: PlanSession,
    private readonly draftFile: string,
  ) {}

  /** Answers false if the person leaves. */
  async takeTurn(): Promise<boolean> {
    const { stage } = this.session.plan;
    if (stage === 'asking') await this.answer();
    else if (stage === 'confirming') await this.confirm();
    else await this.review();
    return !this.hasQuit;
  }

  close(): void {
    this.input?.close();
  }

  /** The end of input is a way to quit. */
  private async line(prompt: string): Promise<string> {
    if (this.hasQuit) return '';
    // The terminal edits each line itself, so Ctrl-C ends the command as it does any other.
    this.input ??= createInterface({ input: process.stdin, terminal: false });
    this.lines ??= this.input[Symbol.asyncIterator]();
    process.stderr.write(prompt);
    const { value: line } = await this.lines.next();
    this.hasQuit = line === undefined;
    return line?.trim() ?? '';
  }

  private async answer(): Promise<void> {
    const { questions } = this.session.plan;
    const answers: string[] = [];
    show('\nThe planner asks. An empty line leaves the choice to it.');
    for (const question of questions) {
      if (!this.hasQuit) show(`\n${question}`);
      answers.push(await this.line('> '));
    }
    if (!this.hasQuit || answers.some(Boolean)) await this.session.answer(answers);
  }

  private async confirm(): Promise<void> {
    const { understanding = '' } = this.session.plan;
    show(`\nThe goal, as the planner understands it:\n${indent(understanding)}\n`);
    const line = await this.line('Press Enter if that is right, or say what is not > ');
    this.hasQuit ||= /^q(uit)?$/i.test(line);
    if (this.hasQuit) return;
    if (/^(y|yes|ok)?$/i.test(line)) return this.session.confirm();
    const correction = /^no?$/i.test(line) ? await this.line('What is wrong? > ') : line;
    if (correction) await this.session.correct(correction);
  }

  private async review(): Promise<void> {
    const { plan } = this.session;
    show(`\n${planText(plan)}`);
    while (plan.stage === 'reviewing' && !this.hasQuit) {
      const list = plan.issues.map((issue) => issueLine(plan, issue)).join('\n');
      show(`\nTo be created ${placeOf(plan)}:\n${indent(list)}\n${MENU}`);
      try {
        await this.obey(await this.line('plan> '));
      } catch (error) {
        if (!isSlip(error) || plan.stage !== 'reviewing') throw error;
        show(error.message);
      }
    }
  }

  private async obey(line: string): Promise<void> {
    const { session } = this;
    const { plan } = session;
    const [, word = '', rest = ''] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
    if (!word) return;
    const command = COMMANDS.find((one) => one.startsWith(word.toLowerCase()));
    if (command === 'regenerate') {
      const feedback = rest || (await this.line('What should change? > '));
      return feedback ? session.regenerate(feedback) : undefined;
    }
    const [, first, second] = /^(\d+)(?:\s+(?:to\s+)?(\d+))?$/i.exec(rest) ?? [];
    const one = first && !second ? Number(first) : undefined;
    if (command === 'create' && !rest) return session.create();
    if (command === 'quit') return void (this.hasQuit = true);
    if (command === 'view' && !rest) return show(planText(plan));
    if (command === 'view' && one) return show(issueText(plan, issueAt(plan.issues, one)));
    if (command === 'edit' && (!rest || one)) return this.edit(one);
    if (command === 'delete' && one) return session.delete(one);
    if (command === 'move' && second) return session.move(Number(first), Number(second));
    show('Type one of the commands below, such as: move 3 1');
  }

  private async edit(position?: number): Promise<void> {
    const { session, draftFile } = this;
    await writeText(draftFile, session.textOf(position));
    for (;;) {
      try {
        await session.edit(await edited(draftFile), draftFile, position);
        return await rm(draftFile, { force: true });
      } catch (error) {
        if (!isSlip(error)) throw error;
        show(error.message);
        const line = await this.line('Open your text again? [Y/n] > ');
        if (this.hasQuit || !/^(y|$)/i.test(line)) return;
      }
    }
  }
}
