import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resolveSettings } from '../../../adapters/project/resolve-settings.js';
import { CONFIG_FILE, readConfig } from '../../../adapters/project/user-config.js';
import { writeText } from '../../../adapters/system/files.js';
import type { BoardFile } from '../../../domain/board/board-file.js';
import { validationError } from '../../../domain/engine/errors.js';
import type { Place } from '../../shared/base.js';
import { assertUpstreamIsDown, backUpFolder, carriedConfig } from '../import/upstream-folder.js';

interface Adoption {
  backup?: string;
  unused_config?: string[];
}

/** Backs up the Go Liza's `.liza/` and carries its settings over. A refusal writes nothing. */
export async function adoptUpstreamFolder(
  place: Place,
  file: string,
  board: BoardFile,
): Promise<Adoption> {
  const { project, repository, say } = place;
  const { root } = project;
  await assertUpstreamIsDown(board.agents, root);
  const own = await readConfig(root);
  const carried = existsSync(join(root, CONFIG_FILE))
    ? undefined
    : await carriedConfig(file, board);
  const branch = board.config?.integration_branch;
  const isElsewhere = !carried && typeof branch === 'string' && branch !== own.integrationBranch;
  if (isElsewhere && board.tasks.some((task) => task.merge_commit)) {
    throw validationError(
      `The board's merged work is on ${branch}. Make that the integration_branch in ${CONFIG_FILE}, and import again.`,
    );
  }
  await resolveSettings(project, repository.top, carried?.config ?? own);

  const backup = existsSync(join(root, '.liza')) ? await backUpFolder(project) : undefined;
  if (backup) say(`Copied .liza/ to ${backup}`);
  if (!carried) {
    say(`Kept ${CONFIG_FILE}, and left out the board's own config.`);
    return { backup };
  }
  await writeText(join(root, CONFIG_FILE), carried.text);
  say(`Wrote ${CONFIG_FILE} from the board's settings.`);
  if (carried.unused.length) say(`These have no use here: ${carried.unused.join(', ')}.`);
  return { backup, unused_config: carried.unused };
}
