import type { Finding } from '../../domain/review/gates.js';
import { listSome } from '../../domain/engine/text.js';
import { refuseJunk } from '../../adapters/worktrees/task-work.js';
import { readClaim, treeOf } from '../../adapters/project/claims.js';
import type { Gate } from './gate.js';
import type { Submission } from './submission.js';

const MEGABYTE = 1024 * 1024;

/** History lands too, so these look at every commit, whatever the last one holds. */
async function inHistory(
  submission: Submission,
  junkFolders: readonly string[],
): Promise<Finding[]> {
  const { git, settings } = submission.site;
  const { maxFileMb } = settings.config.gates;
  const input = await git.run([
    'rev-list',
    '--objects',
    `${submission.base}..${submission.commit}`,
  ]);
  const listing = await git.run(['cat-file', '--batch-check=%(objecttype) %(objectsize) %(rest)'], {
    input,
  });
  const objects = listing.split('\n').map((line) => {
    const [type, size, ...name] = line.split(' ');
    return { type, size: Number(size), path: name.join(' ') };
  });

  const known = await submission.files(submission.base);
  const isHugeAlready = async (path: string): Promise<boolean> =>
    Number(await git.lookUp(['cat-file', '-s', `${submission.base}:${path}`])) >
    maxFileMb * MEGABYTE;
  const findings: Finding[] = [];
  for (const { type, size, path } of objects) {
    if (type !== 'blob' || size <= maxFileMb * MEGABYTE || (await isHugeAlready(path))) continue;
    const detail = `It is ${(size / MEGABYTE).toFixed(1)} MB, over the limit of ${maxFileMb} MB (gates.max_file_mb). Remove it.`;
    findings.push({ subject: path, detail, needs: 'rewrite' });
  }
  const folders = objects
    .filter(
      ({ type, path }) => type === 'tree' && junkFolders.includes(path.split('/').at(-1) ?? ''),
    )
    .map(({ path }) => path)
    .filter((folder) => !known.some((file) => file.startsWith(`${folder}/`)));
  if (folders.length) {
    const detail = `Dependency folders are in your commits: ${listSome([...new Set(folders)])}.`;
    findings.push({ subject: 'commits', detail, needs: 'rewrite' });
  }
  return findings;
}

/** Conflict markers, huge files, dependency folders and the user's env files never land. */
export const junkGate: Gate = {
  name: 'junk',
  runsPrograms: false,
  async judge(submission) {
    const { site, task, base, commit } = submission;
    const claim = await readClaim(site.project, task.id);
    const { junkFolders } = treeOf(site.project, task.id);
    const findings = await inHistory(submission, junkFolders);
    const detail = await refuseJunk(site.git, {
      base,
      commit,
      junkFolders,
      envFiles: claim?.envFiles,
    });
    if (detail) findings.push({ subject: 'files', detail, needs: 'fix' });
    return { findings };
  },
};
