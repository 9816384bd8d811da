import type { SgNode } from '@ast-grep/napi';
import { headline } from '../engine/text.js';
import { leavesOf } from '../proof/syntax.js';
import {
  type ChangedCode,
  fieldOf,
  isBlock,
  isFunction,
  isSetApart,
  kindOf,
  lineOf,
  nodesIn,
  partsOf,
  type Probed,
  statementsIn,
} from './changed-code.js';
import type { Weakness } from './unreached.js';
import type { Example } from './examples.js';

// Code that knows its tests' inputs by heart, and answers each with the result that they expect.

const NUMBER = /^\d[\d_.]*$/;
const LITERAL =
  /^(string|template_string|(\w+_)?string_literal|number|integer|float|(int|integer|float)_literal)$/;
const CONSTANT =
  /^(true|false|nil|null|None|True|False|Ok|Some|new|to_string|to_owned|into|String|from|vec|return)$/;
const ARM = /^(switch_case|expression_case|match_arm|case_clause)$/;

const valueOf = (text: string): string => text.replace(/^[a-z]*#*(["'`])([^]*)\1#*$/i, '$2');

/** The strings and numbers of some code, which need not be whole. */
export const literalsIn = (source: string, language: Probed): string[] =>
  leavesOf(source, language).flatMap(({ kind, start, end }) => {
    const text = source.slice(start, end);
    return kind === 'string' || NUMBER.test(text) ? valueOf(text) : [];
  });

const literalsOf = (node: SgNode): string[] =>
  [node, ...nodesIn(node)]
    .filter((one) => LITERAL.test(kindOf(one)))
    .map((one) => valueOf(one.text()));

/** Such as 0, "" and "-", which real rules single out too. */
const isEdge = (value: string): boolean =>
  NUMBER.test(value) ? Number(value) <= 2 : value.length < 3;

/** A keyword or a unit may well have a rule of its own. A sample of input has none. */
const isSample = (value: string): boolean =>
  NUMBER.test(value) ? Number(value) > 12 : /\d|\w[\s,;:=/|@.]+\w/.test(value);

/** The literals of a result that is worked out from nothing else. */
function cannedResult(branch: SgNode | undefined, { language }: ChangedCode): string[] | undefined {
  const [result, second] = isBlock(branch) ? statementsIn(branch) : [branch];
  if (!result || second || (language !== 'rust' && kindOf(result) !== 'return_statement'))
    return undefined;
  const isName = (node: SgNode): boolean =>
    kindOf(node) === 'identifier' &&
    !CONSTANT.test(node.text()) &&
    !/^[A-Z]/.test(node.text()) &&
    !/^(keyword_argument|literal_element)$/.test(kindOf(node.parent()));
  const isCanned =
    !/\$\{|^return f["']|Err/.test(result.text()) && ![result, ...nodesIn(result)].some(isName);
  return isCanned ? literalsOf(result) : undefined;
}

function casesIn(node: SgNode): { inputs: string[]; asked: string; branch?: SgNode } | undefined {
  const kind = kindOf(node);
  if (ARM.test(kind)) {
    const [label, ...rest] = partsOf(node);
    const choice = node
      .ancestors()
      .find((one) => /^(\w*switch_statement|match_(statement|expression))$/.test(kindOf(one)));
    const asked = partsOf(choice)[0]?.text() ?? '';
    return label && rest.length === 1
      ? { inputs: literalsOf(label), asked, branch: rest[0] }
      : undefined;
  }
  const condition = /^(if_\w+|elif_clause)$/.test(kind) ? fieldOf(node, 'condition') : undefined;
  const asked = condition?.text() ?? '';
  return condition &&
    /==|\bin [[({]|\.(includes|contains|eq|startsWith|starts_?with)\(|strings\.(Contains|HasPrefix)\(|Equal/.test(
      asked,
    ) &&
    !/\blen\(|\.len\(\)|\.length\b|%|typeof/.test(asked.replace(/&&.*|\band\b.*/, ''))
    ? { inputs: literalsOf(condition), asked, branch: fieldOf(node, 'consequence') }
    : undefined;
}

function fixedAnswers(code: ChangedCode, tested: Set<string>): Weakness[] {
  const { path, lines, functions } = code;
  const outermost = functions.filter((one) => !one.ancestors().some(isFunction));
  return outermost.flatMap((routine) => {
    const parameters = fieldOf(routine, 'parameters') ?? fieldOf(routine, 'parameter');
    const names: string[] = parameters?.text().match(/\w+/g) ?? [];
    return nodesIn(routine).flatMap((node): Weakness[] => {
      const found = lines.has(lineOf(node)) ? casesIn(node) : undefined;
      const inputs = found?.inputs.filter((value) => tested.has(value)) ?? [];
      const telling = inputs.filter((value) => !isEdge(value));
      const result = telling.length ? cannedResult(found?.branch, code) : undefined;
      if (!found || !result) return [];

      const asksParameter = found.asked.match(/\w+/g)?.some((word) => names.includes(word));
      const isExpected = result.every((value) => tested.has(value));
      const isStrong =
        Boolean(asksParameter) &&
        isExpected &&
        (telling.some(isSample) ||
          (inputs.length > 1 && !ARM.test(kindOf(node)) && result.some(isSample)));
      const line = lineOf(node);
      const text = `Line ${line} gives a fixed answer to \`${headline(telling[0] ?? '', 40)}\`, which is an input of the tests.`;
      return [{ path, line, text, isStrong }];
    });
  });
}

// Such as sha256 or utf-8.
const KEYWORD = /^[a-z]{2,}-?\d+$/i;
const CHOOSES =
  /^(pair|literal_element|list|set|array(_expression)?|comparison_operator|\w+_pattern)$/;

const bare = (value: string): string => value.replace(/[^\p{L}\p{N}]/gu, '');

/** Such as a date, a serial number or an amount. */
const isLongFigure = (value: string): boolean => value.replace(/\D/g, '').length >= 6;

/** New code that spells out a sample of the task or of the tests. A general rule has no need to. */
function samplesKnown(code: ChangedCode, tested: Set<string>, examples: Example[]): Weakness[] {
  const { path, root, lines } = code;
  const inputs = examples
    .flatMap((example) => example.inputs)
    .filter((value) => !isEdge(value) && isSample(value) && !KEYWORD.test(value));
  const figures = [...tested].filter(isLongFigure).map(bare);
  return nodesIn(root, (node) => !isSetApart(node)).flatMap((node): Weakness[] => {
    const line = lineOf(node);
    if (!lines.has(line) || !/string(_literal)?$/.test(kindOf(node))) return [];
    const value = valueOf(node.text());
    const isKnown =
      inputs.includes(value) ||
      (isLongFigure(value) &&
        CHOOSES.test(kindOf(node.parent())) &&
        figures.some((figure) => figure.includes(bare(value))));
    const text = `Line ${line} singles out \`${headline(value, 40)}\`, which is only a sample.`;
    return isKnown ? [{ path, line, text, isStrong: true }] : [];
  });
}

/** `tested` are the literals of the new tests. A line is named once. */
export function fittedIn(
  code: ChangedCode,
  tested: Set<string>,
  examples: Example[] = [],
): Weakness[] {
  const all = [...fixedAnswers(code, tested), ...samplesKnown(code, tested, examples)];
  return all.filter(
    ({ line }, at) => !all.slice(0, at).some((other) => other.isStrong && other.line === line),
  );
}
