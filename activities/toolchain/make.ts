import type { CommittedTree } from './committed-tree.js';
import type { Package } from './package.js';

// In the order in which make looks for them.
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const RULE = /^([^\t\n#:=][^\n#:=]*):(?!:*=)/gm;

export async function makePackages(tree: CommittedTree): Promise<Package[]> {
  const name = MAKEFILES.find((candidate) => tree.has('', candidate));
  const rules = name ? [...(await tree.read('', name)).matchAll(RULE)] : [];
  const targets = rules.flatMap(([, names = '']) => names.trim().split(/\s+/));
  const target = ['test', 'tests', 'check'].find((candidate) => targets.includes(candidate));
  if (!target) return [];
  // Unless the target is phony, a folder of its name makes it "up to date", and nothing runs.
  const isShadowed = tree.has('', target) || tree.filesIn(target).length > 0;
  return [{ ecosystem: 'make', folder: '', test: `make ${isShadowed ? '-B ' : ''}${target}` }];
}
