import { parseDocument } from 'yaml';
import { reachable } from '../../domain/proof/check-commands.js';
import { CommittedTree } from './committed-tree.js';
import { TARGETS } from './make.js';
import { CHECK_KINDS, type Package } from './package.js';
import { canFail, isUnsafe } from './recipes.js';

/** By name, all that a recipe says: its commands, and the recipes that it calls. */
type Recipes = Map<string, string>;

// One with a parameter cannot be run as it is.
const JUST_RECIPE = /^@?([\w-]+)(?: +[*$\w]+=\S+| +\*\w+)* *:(?!=)(.*(?:\n(?:[ \t].*|$))*)/gm;

const justRecipes = (text: string): Recipes =>
  new Map(
    [...text.matchAll(JUST_RECIPE)].map(([, name = '', body = '']) => [
      name,
      body.replace(/^\s*@/gm, ''),
    ]),
  );

const textsIn = (value: unknown): string[] => {
  if (typeof value !== 'object' || !value) return typeof value === 'string' ? [value] : [];
  return Object.entries(value).flatMap(([key, inner]) =>
    /^(desc|summary)$/.test(key) ? [] : textsIn(inner),
  );
};

function taskfileRecipes(text: string): Recipes {
  const document = parseDocument(text);
  const { tasks } = ((document.errors.length ? {} : document.toJS()) ?? {}) as { tasks?: object };
  return new Map(
    Object.entries(tasks ?? {}).map(([name, task]) => [name, textsIn(task).join('\n')]),
  );
}

const TOOLS: [name: string, file: RegExp, read: (text: string) => Recipes][] = [
  ['just', /^\.?justfile$/i, justRecipes],
  ['task', /^taskfile(\.dist)?\.ya?ml$/i, taskfileRecipes],
];

export async function taskRunnerPackages(tree: CommittedTree): Promise<Package[]> {
  const packages: Package[] = [];
  for (const [tool, pattern, read] of TOOLS) {
    const file = tree.filesIn('').find((path) => pattern.test(path));
    if (!file) continue;
    const recipes = read(await tree.read('', file));
    const called = (name: string): string[] =>
      recipes
        .get(name)
        ?.match(/[\w:-]+/g)
        ?.filter((word) => recipes.has(word)) ?? [];
    const wholeOf = (name: string): string =>
      [...reachable([name], called)].map((one) => recipes.get(one)).join('\n');
    const checks: Package['checks'] = {};
    for (const kind of CHECK_KINDS) {
      const name = TARGETS[kind].find(
        (one) => recipes.has(one) && canFail(wholeOf(one)) && !isUnsafe(wholeOf(one)),
      );
      if (name) checks[kind] = { run: `${tool} ${name}` };
    }
    packages.push({ ecosystem: tool, folder: '', checks });
  }
  return packages;
}
