import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../../../adapters/project/repository.js';
import { CONFIG_FILE } from '../../../adapters/project/user-config.js';
import { LizaError } from '../../../domain/engine/errors.js';
import { withValues } from '../../../domain/input/config/edit.js';
import { parseConfig } from '../../../domain/input/config/config.js';
import type { Outcome } from '../../shared/base.js';
import { configText, editConfig } from './config-file.js';
import type { ConfigRequest } from './first-config.js';
import { LISA_FILE, lisaLines, readLisa } from './lisa.js';
import { fileLines } from './setup-report.js';
import { trackerLines, withTracker } from './tracker.js';

/** Whether the folder is no repository, and has a config that may list some. */
export async function isWorkspace(folder: string, files = [CONFIG_FILE]): Promise<boolean> {
  if (!files.some((file) => existsSync(join(folder, file)))) return false;
  return findRepository(folder).then(
    () => false,
    (error: unknown) => error instanceof LizaError && error.code === 'project_root',
  );
}

/** `liza init` in a folder above several repositories. Undefined if it is none. */
export async function prepareWorkspace(
  root: string,
  { flags, tracker }: Omit<ConfigRequest, 'clis'>,
): Promise<Outcome | undefined> {
  if (!(await isWorkspace(root, [CONFIG_FILE, LISA_FILE]))) return undefined;
  const written = await configText({ root });
  const lisa = (flags['from-lisa'] ?? !written) ? await readLisa(root, written, false) : undefined;
  let text = lisa ? withValues(written, lisa.changes) : written;
  if (!parseConfig(text, CONFIG_FILE).repos?.length) return undefined;
  if (tracker) text = await withTracker(text, tracker, root);
  const isChanged = text !== written;
  if (isChanged && !flags['dry-run']) await editConfig({ root }, () => text);
  const files = { written: isChanged ? [CONFIG_FILE] : [], kept: isChanged ? [] : [CONFIG_FILE] };
  const lines = [
    ...fileLines(files, flags['dry-run']),
    ...(lisa ? lisaLines(lisa) : []),
    ...(await trackerLines(parseConfig(text, CONFIG_FILE), root)),
    'Next: liza doctor, then liza run',
  ];
  return { result: { ...files, lisa: lisa?.report }, text: lines.join('\n') };
}
