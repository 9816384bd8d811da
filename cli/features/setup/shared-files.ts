import { exactText, withTilde } from './disk.js';
import { editBlock } from './edit-block.js';
import { editTrust, type Trust } from './edit-hook-trust.js';
import { editLists, type ListItem } from './edit-json-lists.js';
import { ofKind, type Trace } from './manifest.js';
import { requireWritable, type InstallPlan } from './plan.js';

/** Liza's part of a file that is the person's too. An empty part takes it out. */
export type FilePart =
  | { kind: 'block'; body?: string }
  | { kind: 'item'; items: ListItem[] }
  | { kind: 'trust'; trusts: Trust[] };

const KINDS = ['blank', 'block', 'container', 'item', 'trust'];

function edit(
  plan: InstallPlan,
  path: string,
  text: string,
  part: FilePart,
  known: Trace[],
): { text: string; traces: Trace[] } {
  if (part.kind === 'item') return editLists(text, path, part.items, known);
  if (part.kind === 'trust') return editTrust(text, path, part.trusts, known);
  const edited = editBlock(text, part.body);
  if (edited.isEdited) {
    const fix = part.body
      ? 'For the newer contract, move your edits out of it, delete it, and run liza setup.'
      : 'Delete it when you have saved your edits.';
    plan.notes.add(`Kept Liza's block in ${withTilde(path)}, because you edited it. ${fix}`);
  }
  return { text: edited.text, traces: part.body ? [{ kind: 'block', path }] : [] };
}

function inWords(trace: Trace): string[] {
  if (trace.kind === 'block') return ['the contract, between liza:begin and liza:end'];
  if (trace.kind === 'item') return [`${trace.at.join('.')}: ${JSON.stringify(trace.value)}`];
  return trace.kind === 'trust' ? [`trust in Liza's hook ${trace.key}`] : [];
}

/** Not a diff, whose lines might show the person's keys. */
function details(known: Trace[], traces: Trace[]): string[] {
  const [old, now] = [known.flatMap(inWords), traces.flatMap(inWords)];
  const gone = old.filter((line) => !now.includes(line));
  return [...gone.map((line) => `- ${line}`), ...now.map((line) => `+ ${line}`)];
}

/** Plans each shared file once, however many CLIs reach it through links. */
export class SharedFiles {
  private readonly texts = new Map<string, string | undefined>();

  constructor(private readonly plan: InstallPlan) {}

  /** Gives the text as it will be, without its BOM, or nothing if the file must be left. */
  want(named: string, part: FilePart): string | undefined {
    const path = this.plan.fileBehind(named);
    if (this.texts.has(path)) return this.texts.get(path);
    this.texts.set(path, undefined);
    const known = this.traces().filter((one) => this.plan.fileBehind(one.path) === path);
    this.plan.attempt(path, known, () => this.texts.set(path, this.change(path, part, known)));
    return this.texts.get(path);
  }

  removeTheRest(): void {
    for (const { kind, path } of this.traces()) {
      if (kind === 'block') this.want(path, { kind });
      if (kind === 'item') this.want(path, { kind, items: [] });
      if (kind === 'trust') this.want(path, { kind, trusts: [] });
    }
  }

  private traces(): Trace[] {
    return this.plan.earlier.filter(({ kind }) => KINDS.includes(kind));
  }

  private change(path: string, part: FilePart, known: Trace[]): string {
    const { plan } = this;
    const before = plan.isGone(path) ? undefined : exactText(path);
    const bom = before?.startsWith('\ufeff') ? '\ufeff' : '';
    const own = before?.slice(bom.length) ?? '';
    const empty = part.kind === 'item' ? '{}\n' : '';
    const isBlank = !own.trim();
    const { text, traces } = edit(plan, path, isBlank ? empty : own, part, known);
    // A file that has since become a link's destination is no longer Liza's to delete.
    const [blank] = isBlank
      ? [{ kind: 'blank', path, text: before ?? null } as const]
      : ofKind(known, 'blank').filter((one) => one.path === path);
    const isBlankAgain = blank && text.replace(/\s/g, '') === empty.trim();
    const after = isBlankAgain ? (blank.text ?? undefined) : bom + text;
    if (after !== before) {
      if (before !== undefined) requireWritable(path);
      if (after === undefined) plan.add({ action: 'delete', path });
      else
        plan.add({
          action: 'edit',
          path,
          content: Buffer.from(after),
          before,
          details: details(known, traces),
        });
    }
    plan.traces.push(...traces, ...(blank && traces.length ? [blank] : []));
    return text;
  }
}
