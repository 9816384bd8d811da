import { reachable } from '../../domain/proof/check-commands.js';
import type { CommittedTree } from './committed-tree.js';
import { CHECK_KINDS, type CheckKind, type Package } from './package.js';
import { canFail, isUnsafe } from './recipes.js';

// In the order in which make looks for them.
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const RULE =
  /^([^\t\n#:=][^\n#:=]*):(?!:*=):?([^\n;#]*)(?:;(.*))?.*((?:\n(?:\t.*|#.*|if.*|else.*|endif.*|$))*)/gm;
const VARIABLE = /^(?:export +)?(\w+) *[:?+]*=(.*)/gm;

export const TARGETS: Record<CheckKind, string[]> = {
  test: ['test', 'tests', 'check'],
  lint: ['lint'],
  types: ['typecheck', 'type-check', 'types', 'mypy'],
  build: ['build', 'all'],
};

interface Rule {
  needs: string[];
  recipe: string[];
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

function rulesOf(makefile: string): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  for (const [, names = '', needs = '', inline = '', body = ''] of makefile.matchAll(RULE)) {
    const lines = [inline, ...body.split('\n').filter((line) => line.startsWith('\t'))];
    for (const name of wordsOf(names)) {
      const rule = rules.get(name) ?? { needs: [], recipe: [] };
      rule.needs.push(...wordsOf(needs));
      rule.recipe.push(...lines.map((line) => line.replace(/^[\s@+]+/, '')));
      rules.set(name, rule);
    }
  }
  return rules;
}

export async function makePackages(tree: CommittedTree): Promise<Package[]> {
  const name = MAKEFILES.find((candidate) => tree.has('', candidate));
  const makefile = name ? (await tree.read('', name)).replace(/\\\n\s*/g, ' ') : '';
  const rules = rulesOf(makefile);
  const variables = new Map([...makefile.matchAll(VARIABLE)].map(([, key, value]) => [key, value]));
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (whole, key: string) => variables.get(key) ?? whole);

  function isCheck(target: string, kind: CheckKind): boolean {
    const reached = reachable([target], (one) => {
      const { needs = [], recipe = [] } = rules.get(one) ?? {};
      const called = recipe.filter((line) => /\bmake\b/i.test(line)).flatMap(wordsOf);
      return [...needs, ...called.filter((word) => rules.has(word))];
    });
    const recipe = [...reached].flatMap((one) => rules.get(one)?.recipe ?? []).map(expand);
    // What has no rule here is made by a pattern, a built-in rule or an included file.
    const doesWork =
      [...reached].some((one) => !rules.has(one)) ||
      recipe.some((line) => !line.startsWith('-') && canFail(line));
    return rules.has(target) && doesWork && (kind === 'test' || !isUnsafe(recipe.join('\n')));
  }

  const checks: Package['checks'] = {};
  for (const kind of CHECK_KINDS) {
    const target = TARGETS[kind].find((candidate) => isCheck(candidate, kind));
    if (!target) continue;
    // Unless the target is phony, a folder of its name makes it "up to date", and nothing runs.
    const isShadowed = tree.has('', target) || tree.filesIn(target).length > 0;
    checks[kind] = { run: `make ${isShadowed ? '-B ' : ''}${target}` };
  }
  return [{ ecosystem: 'make', folder: '', checks }];
}
