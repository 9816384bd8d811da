import type { Check, SetupStep } from '../../domain/settings.js';
import type { Git } from '../git/git.js';
import { CommittedTree } from './committed-tree.js';
import { goPackages } from './go.js';
import { makePackages } from './make.js';
import { nodePackages } from './node.js';
import type { Package } from './package.js';
import { pythonPackages } from './python.js';
import { rustPackages } from './rust.js';

const ECOSYSTEMS = [nodePackages, pythonPackages, goPackages, rustPackages];

/**
 * How to set up and test the tree of `commit`. No check gets `paths`: tests can read any file of
 * the repository, so no manifest shows that one is safe to skip.
 */
export async function detectToolchain(
  git: Git,
  commit: string,
): Promise<{ setup: SetupStep[]; checks: Check[] }> {
  const tree = await CommittedTree.of(git, commit);
  const packages = (await Promise.all(ECOSYSTEMS.map((find) => find(tree)))).flat();
  // Beside a package's own tests, a Makefile most often wraps them.
  if (!packages.some(({ folder, test }) => test && !folder)) {
    packages.push(...(await makePackages(tree)));
  }
  return {
    setup: packages.flatMap(({ setup, folder }) => (setup ? [stepIn(folder, setup)] : [])),
    checks: checksOf(packages),
  };
}

const stepIn = (cwd: string, run: string): SetupStep => (cwd ? { run, cwd } : { run });

function checksOf(packages: Package[]): Check[] {
  const isAlone = packages.filter(({ test }) => test).length === 1;
  const checks: Check[] = [];
  for (const { ecosystem, folder, test } of packages) {
    if (!test) continue;
    const words = `test ${folder.slice(-60)} ${ecosystem}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const stem = isAlone ? 'test' : words.join('-');
    let name = stem;
    for (let count = 2; checks.some((check) => check.name === name); count++) {
      name = `${stem}-${count}`;
    }
    checks.push({ name, ...stepIn(folder, test) });
  }
  return checks;
}
