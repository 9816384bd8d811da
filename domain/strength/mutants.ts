import type { SgNode } from '@ast-grep/napi';
import { headline } from '../engine/text.js';
import {
  type ChangedCode,
  type Edit,
  endOf,
  fieldOf,
  inserting,
  isBlock,
  isFunction,
  kindOf,
  lineOf,
  nameOf,
  nodesIn,
  partsOf,
  replacing,
  startOf,
  statementsIn,
  type Unit,
} from './changed-code.js';

/** A fault that Liza puts into the changed code, to see whether a test notices. */
export interface Mutant {
  path: string;
  line: number;
  /** Completes "The tests pass when …". */
  what: string;
  edits: Edit[];
  /** It spoils all that a new function does. */
  isWhole?: true;
  /** The sum that it gets wrong. Such a mutant seldom means the same as the code. */
  sum?: string;
}

// No change of a boundary, such as < to <=: those often mean the same, and survive good tests.
const OPPOSITES: Record<string, string> = {
  ...{
    '===': '!==',
    '!==': '===',
    '==': '!=',
    '!=': '==',
    '<': '>=',
    '<=': '>',
    '>': '<=',
    '>=': '<',
  },
  ...{
    '&&': '||',
    '||': '&&',
    and: 'or',
    or: 'and',
    '+': '-',
    '-': '+',
    '*': '+',
    '/': '*',
    '%': '*',
  },
  ...{ '+=': '-=', '-=': '+=' },
};
const OPERATION =
  /^(binary_(expression|operator)|(comparison|boolean)_operator|augmented_assignment(_expression)?|compound_assignment_expr|assignment_statement)$/;
const COMPLAINS =
  /^(throw|raise|panic|assert|console\.|log|warn|return .*(Errorf|errors\.New)|(return )?Err\()/;
const ACTS = /^(call|call_expression|assignment(_expression)?|update_expression)$/;

type Change = Pick<Mutant, 'what' | 'edits' | 'sum'>;

const shown = (node: SgNode): string => `\`${headline(node.text(), 50)}\``;

function changeOf(node: SgNode, { language }: ChangedCode): Change | undefined {
  const kind = kindOf(node);
  const isPython = language === 'python';
  const condition =
    /^(if_\w+|elif_clause|ternary_expression)$/.test(kind) && fieldOf(node, 'condition');
  if (condition && !/^let_/.test(kindOf(condition))) {
    const test = `(${condition.text()})`;
    const never = isPython
      ? `False and ${test}`
      : language === 'javascript'
        ? `(Number(0) && ${test})`
        : `false && ${test}`;
    return { what: `${shown(condition)} never holds`, edits: [replacing(condition, never)] };
  }
  if (OPERATION.test(kind)) {
    const operator = node.children().find((one) => !one.isNamed());
    const opposite = OPPOSITES[operator?.text() ?? ''];
    const isOfText = /^[+%]/.test(operator?.text() ?? '') && /["'`]/.test(node.text());
    if (!operator || !opposite || isOfText) return undefined;
    return {
      what: `${shown(node)} has ${opposite} for ${operator.text()}`,
      edits: [replacing(operator, opposite)],
      sum: /^[-+*/%]/.test(opposite) ? node.text() : undefined,
    };
  }
  const acts = kind === 'expression_statement' && ACTS.test(kindOf(partsOf(node)[0]));
  // In Python an assignment may be what declares a name.
  if (acts && !(isPython && /^[\w, ]+[:=]/.test(node.text())))
    return {
      what: `${shown(node)} is left out`,
      edits: [replacing(node, isPython ? 'pass' : ';')],
    };
  return undefined;
}

// A value of the same type, so that a test which checks only the type lets it by.
const SPOIL = {
  javascript: `Function("v",${JSON.stringify(
    'const s=(v,d)=>d>3?v:typeof v=="string"?"liza":typeof v=="number"?v+7:typeof v=="boolean"?!v:Array.isArray(v)&&v.length?v.map(x=>s(x,d+1)):v?.constructor==Object&&Object.keys(v).length?Object.fromEntries(Object.entries(v).map(([k,x])=>[k,s(x,d+1)])):d?v:null;return s(v,0)',
  )})`,
  python:
    '(lambda v: (lambda s: s(s, v, 0))(lambda s, v, d: v if d > 3 else (not v) if v is True or v is False else "liza" if v.__class__ is "".__class__ else v + 7 if v.__class__ in ((0).__class__, (0.0).__class__) else v.__class__(s(s, x, d + 1) for x in v) if v.__class__ in ([].__class__, ().__class__) and v else {k: s(s, x, d + 1) for k, x in v.items()} if v.__class__ is {}.__class__ and v else v if d else None))',
};

function rustDefault(type: string): string {
  if (/^(\w+::)*Result\b/.test(type)) return 'Ok(Default::default())';
  return type.startsWith('Option<') ? 'Some(Default::default())' : 'Default::default()';
}

function goZeros(result?: SgNode): string {
  const types =
    kindOf(result) === 'parameter_list'
      ? partsOf(result).flatMap((one) => {
          const parts = partsOf(one);
          return parts.slice(Math.min(1, parts.length - 1)).map(() => parts.at(-1));
        })
      : [result];
  return types.flatMap((type) => (type ? `*new(${type.text()})` : [])).join(', ');
}

function spoiled(routine: SgNode, body: SgNode, { language }: ChangedCode): Change | undefined {
  const name = `\`${nameOf(routine)}\``;
  const leaving = (text: string): Change => ({
    what: `the body of ${name} is emptied`,
    edits: [inserting(startOf(body) + (language === 'python' ? 0 : 1), text)],
  });
  if (language === 'go')
    return leaving(`if true { return ${goZeros(fieldOf(routine, 'result'))} };`);
  if (language === 'rust')
    return leaving(
      `if true { return ${rustDefault(fieldOf(routine, 'return_type')?.text() ?? '')}; }`,
    );

  const own = nodesIn(body, (node) => !isFunction(node));
  if (own.some((node) => kindOf(node).startsWith('yield'))) return undefined;
  const results = isBlock(body)
    ? own.flatMap((node) => (kindOf(node) === 'return_statement' && partsOf(node)[0]) || [])
    : [body];
  const indent = ' '.repeat(body.range().start.column);
  if (!results.length)
    return leaving(language === 'python' ? `return\n${indent}` : 'if (Number(1)) return;');
  // What it returns may be a courtesy, beside what it does.
  if (results.every((one) => /^(this|self|None|undefined|null)$/.test(one.text())))
    return undefined;
  return {
    what: `${name} returns a wrong value every time`,
    edits: results.flatMap((one) => [
      inserting(startOf(one), ` ${SPOIL[language]}((`),
      inserting(endOf(one), '))'),
    ]),
  };
}

function wholeMutants(code: ChangedCode, reached: Set<Unit>): Mutant[] {
  const { path, lines, units } = code;
  return code.functions.flatMap((routine): Mutant[] => {
    const body = fieldOf(routine, 'body');
    const own = units.filter(({ owner }) => owner.id() === routine.id());
    const isNew =
      body &&
      lines.has(lineOf(routine)) &&
      (!isBlock(body) ||
        statementsIn(body).every((one) => lines.has(lineOf(one)) || one.text().length < 20));
    const isWorth = nameOf(routine) && own.some((unit) => reached.has(unit));
    const change = isNew && isWorth && spoiled(routine, body, code);
    return change ? [{ path, line: lineOf(routine), ...change, isWhole: true }] : [];
  });
}

/** One for a line, and only where a test runs it. */
function lineMutants(code: ChangedCode, reached: Set<Unit>): Mutant[] {
  const { path, lines, units } = code;
  const heads = new Set(units.map(({ node }) => node.id()));
  const byLine = new Map<number, Mutant>();
  for (const { node: head } of units.filter((unit) => reached.has(unit))) {
    if (COMPLAINS.test(head.text())) continue;
    for (const node of [head, ...nodesIn(head, (one) => !heads.has(one.id()))]) {
      const line = lineOf(node);
      const branch = fieldOf(node, 'consequence');
      const first = isBlock(branch) ? statementsIn(branch)[0] : branch;
      // A branch that no test takes is known already, and turning it off would tell nothing more.
      const isKnown = units.some((unit) => unit.node.id() === first?.id() && !reached.has(unit));
      const change = lines.has(line) && !byLine.has(line) && !isKnown && changeOf(node, code);
      if (change) byLine.set(line, { path, line, ...change });
    }
  }
  return [...byLine.values()];
}

const spread = <Item>(items: Item[], most: number): Item[] =>
  items.filter(
    (_, at) =>
      at === 0 ||
      Math.floor((at * most) / items.length) > Math.floor(((at - 1) * most) / items.length),
  );

const [MOST_WHOLE, MOST_LINES] = [4, 8];

/** A few, spread over the change, with whole functions first. */
export const mutantsOf = (files: ChangedCode[], reached: Set<Unit>): Mutant[] => [
  ...spread(
    files.flatMap((code) => wholeMutants(code, reached)),
    MOST_WHOLE,
  ),
  ...spread(
    files.flatMap((code) => lineMutants(code, reached)),
    MOST_LINES,
  ),
];

/** A mutant that a compiler refuses says nothing of the tests. */
export const failedToBuild = (output: string): boolean =>
  /\[(build|setup) failed\]|could not compile|error TS\d+|\b(Syntax|Indentation|Tab)Error\b.*\n(?!.*at JSON)/.test(
    output,
  );
