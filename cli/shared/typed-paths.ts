import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { isAbsolute, join, posix, relative } from 'node:path';
import { scopePaths } from '../../domain/engine/project/scope.js';
import { splitRef } from '../../domain/spec-ref.js';
import type { Place } from './base.js';

/** Undefined for a path outside the checkout. */
export async function fromRepositoryTop(
  { repository }: Place,
  path: string,
): Promise<string | undefined> {
  const inside = relative(repository.top, await realpath(path).catch(() => path));
  return inside.split('/')[0] === '..' ? undefined : inside;
}

/**
 * Gives paths that were typed in `folder` as they read from the top. As in git, `:/` starts at the
 * top. So does a path whose first part is only there.
 */
export async function pathsTypedIn(
  place: Place,
  folder: string,
): Promise<Record<'scope' | 'spec', (typed?: string) => string | undefined>> {
  const { top } = place.repository;
  const prefix = (await fromRepositoryTop(place, folder)) ?? '';
  function fromTop(path: string): string {
    if (path.startsWith(':/')) return path.slice(2);
    if (!prefix || isAbsolute(path)) return path;
    const [first = ''] = path.split('/');
    const isOnlyAtTop = existsSync(join(top, first)) && !existsSync(join(top, prefix, first));
    return isOnlyAtTop ? path : posix.join(prefix, path);
  }
  return {
    spec(ref) {
      const { file, heading } = splitRef(ref ?? '');
      return file && (prefix || file.startsWith(':/'))
        ? [fromTop(file), heading].filter(Boolean).join('#')
        : ref;
    },
    scope(text) {
      const paths = text && (prefix || text.includes(':/')) && scopePaths(text);
      if (!paths) return text;
      const isProse = (path: string): boolean =>
        !/[/.*]/.test(path) && !existsSync(join(top, prefix, path));
      return paths.some(isProse) && !text.includes('/') ? text : paths.map(fromTop).join(', ');
    },
  };
}
