import { posix } from 'node:path';
import type { Git } from '../git/git.js';

const NOT_THE_PRODUCT =
  /^(\..*|node_modules|bower_components|site-packages|venv|vendor|vendored|third[-_]?party|_*(fixtures?|tests?|mocks)_*|test[-_]?(data|fixtures)|_?examples?|samples?|demos?|templates?|docs?|website|playground|bench(marks?|es)?|perf(-\w+)?|fuzz)$/i;

/** Whether a manifest in this folder belongs to a fixture, an example or another's code. */
const isAside = (folder: string): boolean =>
  folder.split('/').some((segment) => NOT_THE_PRODUCT.test(segment));

/** The root is ''. No folder is inside itself. */
export const isInside = (path: string, folder: string): boolean =>
  folder === '' ? path !== '' : path.startsWith(`${folder}/`);

export const relativeTo = (folder: string, path: string): string =>
  folder ? path.slice(folder.length + 1) : path;

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The files of one commit, whatever state the checkout is in. */
export class CommittedTree {
  private readonly texts = new Map<string, Promise<string>>();

  private constructor(
    private readonly git: Git,
    private readonly blobs: Map<string, string>,
  ) {}

  static async of(git: Git, commit: string): Promise<CommittedTree> {
    const entries = await git.list([
      'ls-tree',
      '-r',
      '-z',
      '--full-tree',
      await git.treeOf(commit),
    ]);
    const blobs = new Map<string, string>();
    for (const entry of entries) {
      const [, id, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      if (id && path) blobs.set(path, id);
    }
    return new CommittedTree(git, blobs);
  }

  has(folder: string, name: string): boolean {
    return this.blobs.has(posix.join(folder, name));
  }

  /** Empty if there is no such file. */
  read(folder: string, name: string): Promise<string> {
    const id = this.blobs.get(posix.join(folder, name));
    if (!id) return Promise.resolve('');
    const text =
      this.texts.get(id) ??
      this.git
        .run(['cat-file', 'blob', id])
        .then((saved) => saved.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
    this.texts.set(id, text);
    return text;
  }

  /** Paths from `folder`, at any depth. */
  filesIn(folder: string): string[] {
    return [...this.blobs.keys()]
      .filter((path) => isInside(path, folder))
      .map((path) => relativeTo(folder, path));
  }

  /** Every folder that holds one of these files, each before those inside it. */
  foldersWith(...names: string[]): string[] {
    const paths: string[] = [];
    for (const path of this.blobs.keys())
      for (const name of names)
        if (path.endsWith(name) && posix.basename(path) === name) paths.push(path);
    return [...new Set(paths.map(folderOf))].sort();
  }

  /** The same, less fixtures, examples and vendored code. */
  packageFolders(...names: string[]): string[] {
    return this.foldersWith(...names).filter((folder) => !isAside(folder));
  }
}
