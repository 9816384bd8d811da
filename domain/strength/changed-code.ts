import type { SgNode } from '@ast-grep/napi';
import { type Language, rootOf } from '../proof/syntax.js';

/** The languages whose code Liza can probe and mutate. */
export type Probed = Exclude<Language, 'java'>;

/** Replaces the characters from `start` to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A statement of a function, or the expression that is its whole body. */
export interface Unit {
  node: SgNode;
  form: 'listed' | 'lone' | 'expression';
  owner: SgNode;
  /** Its first line is new. Otherwise only a later one is. */
  isNew: boolean;
}

export interface ChangedCode {
  path: string;
  language: Probed;
  source: string;
  root: SgNode;
  /** The new lines, less those that were only moved. */
  lines: Set<number>;
  functions: SgNode[];
  units: Unit[];
}

export const kindOf = (node?: SgNode | null): string => String(node?.kind() ?? '');
export const lineOf = (node: SgNode): number => node.range().start.line + 1;
export const lastLineOf = (node: SgNode): number => node.range().end.line + 1;
export const startOf = (node: SgNode): number => node.range().start.index;
export const endOf = (node: SgNode): number => node.range().end.index;
export const fieldOf = (node: SgNode, name: string): SgNode | undefined =>
  node.field(name as never) ?? undefined;

export const partsOf = (node?: SgNode): SgNode[] =>
  node?.children().filter((one) => one.isNamed() && !kindOf(one).endsWith('comment')) ?? [];

export const replacing = (node: SgNode, text: string): Edit => ({
  start: startOf(node),
  end: endOf(node),
  text,
});

export const inserting = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** Edits may not overlap. Those at one place keep their order. */
export function edited(source: string, edits: Edit[]): string {
  let [text, from] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    text += source.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return text + source.slice(from);
}

const FUNCTION =
  /^((generator_)?function(_declaration|_expression|_definition|_item)?|arrow_function|method_(definition|declaration)|func_literal|closure_expression)$/;
const LIST = /^(statement_block|block|statement_list)$/;
const CASE = /^(switch_(case|default)|(expression|default|type|communication)_case)$/;
const DECLARES =
  /_item$|^((generator_)?function_de\w+|class_de\w+|decorated_definition|(use|type|type_alias|interface|const)_declaration|(import|import_from|global|nonlocal|pass|empty)_statement|statement_list|label)$/;
const IS_STATEMENT = /_(statement|declaration)$/;

export const isFunction = (node: SgNode): boolean => node.isNamed() && FUNCTION.test(kindOf(node));

export const isBlock = (node?: SgNode): boolean => LIST.test(kindOf(node));

/** The statements of a block, which Go wraps in a list. */
export const statementsIn = (block?: SgNode): SgNode[] =>
  partsOf(block).flatMap((one) => (kindOf(one) === 'statement_list' ? partsOf(one) : one));

export function nameOf(routine: SgNode): string | undefined {
  const parent = routine.parent();
  const holder =
    parent && /^(variable_declarator|pair|assignment_expression)$/.test(kindOf(parent))
      ? partsOf(parent)[0]
      : undefined;
  return (fieldOf(routine, 'name') ?? holder)?.text();
}

/** Rust's tests, and its code for another build. */
export function isSetApart(node: SgNode): boolean {
  for (let tag = node.prev(); /^attribute_item$|comment$/.test(kindOf(tag));) {
    if (/^#\[(cfg\(|(\w+::)*(test|bench)\b)/.test(tag?.text() ?? '')) return true;
    tag = tag?.prev() ?? null;
  }
  return false;
}

/** Also code that runs in the compiler. */
function isLeftOut(node: SgNode, language: Probed): boolean {
  if (language !== 'rust') return false;
  if (/^(const_item|static_item|macro_definition)$/.test(kindOf(node))) return true;
  if (isFunction(node) && /^[\w() ]*\bconst\b[\w" ]*\bfn\b/.test(node.text())) return true;
  return isSetApart(node);
}

/** Every named node below `node` that `enters` lets the walk reach, parents first. */
export function nodesIn(node: SgNode, enters: (one: SgNode) => boolean = () => true): SgNode[] {
  const found: SgNode[] = [];
  const pending = partsOf(node).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!enters(next)) continue;
    found.push(next);
    for (const part of partsOf(next).reverse()) pending.push(part);
  }
  return found;
}

function formOf(node: SgNode, language: Probed): Unit['form'] | undefined {
  const [kind, parent] = [kindOf(node), node.parent()];
  const around = kindOf(parent);
  const is = (field: string): boolean =>
    Boolean(parent && fieldOf(parent, field)?.id() === node.id());
  const isText = kind === 'expression_statement' && kindOf(partsOf(node)[0]) === 'string';
  if (DECLARES.test(kind) || isText || /^super\(/.test(node.text())) return undefined;
  if (LIST.test(around)) {
    const holder = kindOf(parent?.parent());
    return /^(class_definition|match_statement)$/.test(holder) ? undefined : 'listed';
  }
  if (CASE.test(around))
    return IS_STATEMENT.test(kind) && !is('communication') ? 'listed' : undefined;
  if (isBlock(node)) return undefined;
  if ((around === 'match_arm' && is('value')) || (around === 'arrow_function' && is('body')))
    return 'expression';
  const isBare = is('consequence') || (around === 'else_clause' && kind !== 'if_statement');
  return language === 'javascript' && isBare && IS_STATEMENT.test(kind) ? 'lone' : undefined;
}

/** What the new lines of a file do inside its functions. */
export function changedCode(
  path: string,
  language: Probed,
  source: string,
  lines: Set<number>,
): ChangedCode {
  const root = rootOf(source, language);
  const sorted = [...lines];
  const isTouched = (node: SgNode): boolean => {
    const { start, end } = node.range();
    return sorted.some((line) => line > start.line && line <= end.line + 1);
  };
  const nodes = nodesIn(root, (node) => isTouched(node) && !isLeftOut(node, language));
  const units = nodes.flatMap((node): Unit[] => {
    const form = formOf(node, language);
    const owner = form && node.ancestors().find(isFunction);
    return form && owner ? [{ node, form, owner, isNew: lines.has(lineOf(node)) }] : [];
  });
  return { path, language, source, root, lines, functions: nodes.filter(isFunction), units };
}

/** The functions of a Rust file that a probe can go into. */
export const probedFunctions = ({ root, language }: ChangedCode): SgNode[] =>
  nodesIn(root, (node) => !isLeftOut(node, language)).filter(
    (node) => kindOf(node) === 'function_item',
  );
