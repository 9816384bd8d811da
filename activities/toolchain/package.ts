import picomatch from 'picomatch';
import { isInside, relativeTo } from './committed-tree.js';

/** One installable unit of a repository. Its commands run in its folder. */
export interface Package {
  ecosystem: string;
  folder: string;
  setup?: string;
  test?: string;
}

/** Those of `folders` that the globs of the workspace at `root` take in. "!" leaves out. */
export function workspaceMembers(root: string, globs: string[], folders: string[]): string[] {
  const matcher = (patterns: string[]): picomatch.Matcher =>
    picomatch(patterns.map((glob) => glob.replace(/^!?(\.\/)?|\/+$/g, '')).filter(Boolean));
  const included = matcher(globs.filter((glob) => !glob.startsWith('!')));
  const excluded = matcher(globs.filter((glob) => glob.startsWith('!')));
  return folders.filter((folder) => {
    const path = relativeTo(root, folder);
    return isInside(folder, root) && included(path) && !excluded(path);
  });
}
