import { join } from 'node:path';
import { LizaError } from '../../domain/errors.js';
import { parseConfig } from '../../domain/input/config.js';
import { parsePipeline } from '../../domain/input/pipeline.js';
import type { Config } from '../../domain/settings.js';
import { listFolder } from '../system/files.js';
import { packagePath } from '../system/places.js';
import { readUserFile } from '../system/user-file.js';

export const CONFIG_FILE = '.liza/config.yaml';
export const PIPELINE_FILE = '.liza/pipeline.yaml';

/** Ignoring `config.yml` would run the project on defaults that the user believes they changed. */
async function readOwnFile(root: string, file: string): Promise<string | undefined> {
  const text = await readUserFile(join(root, file));
  if (text !== undefined) return text;
  const misnamed = (await listFolder(join(root, '.liza'))).find(
    (name) => `.liza/${name.toLowerCase().replace(/\.yml$/, '.yaml')}` === file,
  );
  if (!misnamed) return undefined;
  throw new LizaError('config', `Liza does not read .liza/${misnamed}. Rename it to ${file}.`);
}

export const readConfig = async (root: string): Promise<Config> =>
  parseConfig((await readOwnFile(root, CONFIG_FILE)) ?? '', CONFIG_FILE);

export const builtInPipeline = async (): Promise<string> =>
  (await readUserFile(packagePath('pipelines', 'pair.yaml'))) ?? '';

export const readPipeline = async (root: string): Promise<ReturnType<typeof parsePipeline>> =>
  parsePipeline(
    (await readOwnFile(root, PIPELINE_FILE)) ?? (await builtInPipeline()),
    PIPELINE_FILE,
  );
