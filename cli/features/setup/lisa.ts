import { join } from 'node:path';
import { Git } from '../../../adapters/git/git.js';
import { assertProvidersExist } from '../../../adapters/project/choose-agents.js';
import { readUserFile } from '../../../adapters/system/user-file.js';
import { configError, messageOf } from '../../../domain/engine/errors.js';
import type { Conversion, ConversionNote } from '../../../domain/lisa/conversion.js';
import { convertLisa } from '../../../domain/lisa/convert.js';

export const LISA_FILE = '.lisa/config.yaml';
const MOST_BYTES = 64 * 1024;

/** `written` is the config that it will go into. Undefined if there is nothing to convert. */
export async function readLisa(
  root: string,
  written: string,
  isRepository = true,
): Promise<Conversion | undefined> {
  try {
    const text = await readUserFile(join(root, LISA_FILE), MOST_BYTES);
    if (text === undefined) return undefined;
    const listing = ['for-each-ref', '--format=%(refname:strip=2)', 'refs/heads'];
    const branches = isRepository ? (await new Git(root).run(listing)).split('\n') : [];
    return convertLisa({ text, file: LISA_FILE, written }, (config) => {
      assertProvidersExist(config);
      if (config.baseBranch && !isRepository)
        throw new Error('This folder is no repository. Each entry of repos has a base_branch.');
      if (config.baseBranch && !branches.includes(config.baseBranch))
        throw new Error(
          `There is no branch ${config.baseBranch} here. Check it out, and set base_branch.`,
        );
    });
  } catch (error) {
    throw configError(`${messageOf(error)}\nTo go on without it, add --no-from-lisa.`);
  }
}

export function lisaLines({ report: { carried, left, notes } }: Conversion): string[] {
  const listed = (title: string, all: ConversionNote[]): string[] =>
    all.length ? [title, ...all.map(({ key, reason }) => `  ${key}: ${reason}`)] : [];
  return [
    `Settings taken from ${LISA_FILE}, which stays as it is: ${carried.length}`,
    ...listed('Carried over, with a difference:', notes),
    ...listed('Not carried over:', left),
  ];
}
