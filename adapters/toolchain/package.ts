import picomatch from 'picomatch';
import { isInside, relativeTo } from './committed-tree.js';

/** In the order in which they run: the cheapest first, but no check meets a build that it does not need. */
export const CHECK_KINDS = ['lint', 'types', 'test', 'build'] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export interface PackageCheck {
  run: string;
  /** What it needs beyond the package's set-up. */
  setup?: string;
  /** In a workspace, the packages whose own checks it runs. */
  folders?: string[];
  /** Of a build: the first kind of check that needs its output. */
  precedes?: CheckKind;
  /** The package's test command does this already. */
  isInTests?: boolean;
}

/** One installable unit of a repository. Its commands run in its folder. */
export interface Package {
  ecosystem: string;
  folder: string;
  setup?: string;
  checks: Partial<Record<CheckKind, PackageCheck>>;
  /** It lies in a package whose tests most likely take in its own. */
  isCovered?: true;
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
