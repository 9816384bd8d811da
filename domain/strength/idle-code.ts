import type { SgNode } from '@ast-grep/napi';
import {
  type ChangedCode,
  fieldOf,
  kindOf,
  lineOf,
  nameOf,
  nodesIn,
  type Unit,
} from './changed-code.js';
import type { Weakness } from './unreached.js';

const STANDS_IN = /mock|stub|fake|patch|spy/i;

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

const newFunctions = ({ functions, lines }: ChangedCode): SgNode[] =>
  functions.filter((one) => lines.has(lineOf(one)) && nameOf(one));

function parametersOf(routine: SgNode): string[] {
  const list = fieldOf(routine, 'parameters');
  const isDefault = (node: SgNode): boolean =>
    ['value', 'right', 'type'].some(
      (name) => fieldOf(node.parent() ?? node, name)?.id() === node.id(),
    );
  // TypeScript's `private x` is a field, which other methods read.
  return list && !/\b(private|protected|public|readonly) /.test(list.text())
    ? nodesIn(list, (node) => !isDefault(node))
        .filter((node) => /^(identifier|shorthand_property_identifier_pattern)$/.test(kindOf(node)))
        .map((node) => node.text())
    : [];
}

/** Parameters that the task gives a function, and that the function never reads. */
export function ignoredParameters(code: ChangedCode, task: string): Weakness[] {
  return newFunctions(code).flatMap((routine) => {
    const [name = '', line] = [nameOf(routine)?.split('.').at(-1), lineOf(routine)];
    const asked = wordsOf(task.split(`${name}(`)[1]?.split(')')[0] ?? '');
    const read = wordsOf(fieldOf(routine, 'body')?.text() ?? '');
    if (read.length < 3 || read.some((word) => /^(arguments|locals)$/.test(word))) return [];
    return parametersOf(routine)
      .filter((one) => one !== 'self' && asked.includes(one) && !read.includes(one))
      .map((one) => ({
        ...{ path: code.path, line, isStrong: true },
        text: `Line ${line}: \`${name}\` never reads \`${one}\`, which the task gives it.`,
      }));
  });
}

/** New functions that only older tests run, while the new ones name them or use stand-ins. */
export function stoodInFor(
  code: ChangedCode,
  reached: { byNewTests: Set<Unit>; byAll: Set<Unit> },
  newTests: string,
): Weakness[] {
  return newFunctions(code).flatMap((routine) => {
    const [name = '', line] = [nameOf(routine), lineOf(routine)];
    const own = code.units.filter(({ owner }) => owner.id() === routine.id());
    const isPassedOver =
      own.every(({ isNew }) => isNew) &&
      own.some((unit) => reached.byAll.has(unit)) &&
      !own.some((unit) => reached.byNewTests.has(unit));
    if (!isPassedOver) return [];
    const isStrong = STANDS_IN.test(newTests) || wordsOf(newTests).includes(name);
    return { path: code.path, line, isStrong, text: `Line ${line}: no new test runs \`${name}\`.` };
  });
}
