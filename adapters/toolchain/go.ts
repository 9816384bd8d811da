import { posix } from 'node:path';
import { shellWord } from '../../domain/engine/text.js';
import { isInside, relativeTo, type CommittedTree } from './committed-tree.js';
import { type Package } from './package.js';

/** The folders that a go.work file uses, as written in it. */
function usedModules(work: string): string[] {
  const directives = work.replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm);
  return [...directives]
    .flatMap(([, block, single]) => (block ?? single ?? '').split('\n'))
    .map((line) => line.trim().replace(/^["`]|["`]$/g, ''))
    .filter(Boolean);
}

export async function goPackages(tree: CommittedTree): Promise<Package[]> {
  const allModules = tree.foldersWith('go.mod');
  // `go test` fails in a module with no code, such as one that only pins tools.
  const hasCode = (module: string): boolean => {
    const nested = allModules.filter((inner) => isInside(inner, module));
    return tree
      .filesIn(module)
      .filter((path) => path.endsWith('.go') && path !== 'tools.go')
      .some((path) => !nested.some((inner) => isInside(path, relativeTo(module, inner))));
  };
  const needsDownload = (module: string): boolean =>
    tree.has(module, 'go.sum') && !tree.has(module, 'vendor/modules.txt');

  const packages: Package[] = [];
  const inWorkspace = new Set<string>();
  const workspaces = tree.packageFolders('go.work');
  for (const folder of workspaces) {
    const used = usedModules(await tree.read(folder, 'go.work'));
    const modules = allModules.filter((module) =>
      used.some((path) => posix.relative(posix.join('/', folder, path), `/${module}`) === ''),
    );
    for (const module of modules) inWorkspace.add(module);
    const patterns = modules
      .filter(hasCode)
      .map((module) => shellWord(`./${posix.relative(`/${folder}`, `/${module}/...`)}`));
    // No set-up: in a workspace `go mod download` can write go.work.sum. The tests fetch modules.
    const test = { run: `go test ${patterns.join(' ')}`, folders: modules.filter(hasCode) };
    if (patterns.length) packages.push({ ecosystem: 'go', folder, checks: { test } });
  }

  for (const folder of tree.packageFolders('go.mod')) {
    if (inWorkspace.has(folder) || !hasCode(folder)) continue;
    const isLeftOut = workspaces.some((root) => root === folder || isInside(folder, root));
    const go = isLeftOut ? 'GOWORK=off go' : 'go';
    const setup = needsDownload(folder) ? `${go} mod download` : undefined;
    packages.push({
      ecosystem: 'go',
      folder,
      setup,
      checks: { test: { run: `${go} test ./...` } },
    });
  }
  return packages;
}
