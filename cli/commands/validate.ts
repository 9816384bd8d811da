import { readBoardFile } from '../../activities/board/import-board.js';
import type { Ledger } from '../../activities/board/ledger.js';
import { Git } from '../../activities/git/git.js';
import { resolveSettings } from '../../activities/project/resolve-settings.js';
import { readPipeline } from '../../activities/project/user-config.js';
import { LizaError } from '../../domain/errors.js';
import { refuseBatch } from '../../domain/dependencies.js';
import { shortHash } from '../../domain/text.js';
import { LizaCommand, optionalArg, type Outcome } from '../base.js';

/** Where the board and git disagree. */
async function boardFaults(ledger: Ledger, branches: string[]): Promise<string[]> {
  const git = new Git(ledger.project.root);
  const tips = (await Promise.all(branches.map((name) => git.tipOf(name)))).flatMap((t) => t ?? []);
  const former = '--glob=refs/liza/former';
  const held = new Set((await git.run(['rev-list', '--merges', former, ...tips])).split('\n'));
  const faults: string[] = [];
  for (const { id, phase, savedRefs } of ledger.allTasks()) {
    const commit = phase.name === 'merged' ? phase.mergeCommit : undefined;
    if (commit && !held.has(commit) && !(await git.isAncestor(commit, tips[0] ?? commit))) {
      faults.push(
        `Task ${id} merged as ${shortHash(commit)}, which ${branches[0]} no longer holds.`,
      );
    }
    for (const ref of savedRefs) {
      if (!(await git.commitOf(ref))) faults.push(`The saved work of task ${id}, ${ref}, is gone.`);
    }
  }
  return faults;
}

export default class Validate extends LizaCommand<typeof Validate> {
  static override summary = 'Check the config, the pipeline, and the board against git.';
  static override args = { file: optionalArg('An exported board to check instead.') };

  protected async perform(): Promise<Outcome> {
    const { file } = this.args;
    const faults = await (file === undefined ? this.projectFaults() : this.exportFaults(file));
    if (faults.length) throw new LizaError('validation', faults.join('\n'));
    return { result: { valid: true }, text: 'VALID' };
  }

  private async projectFaults(): Promise<string[]> {
    const { project, repository, ledger } = await this.place();
    const { config, baseBranch } = await resolveSettings(project, repository.top);
    await readPipeline(project.root);
    return boardFaults(ledger, [config.integrationBranch, baseBranch]);
  }

  private async exportFaults(file: string): Promise<string[]> {
    const rows = (await readBoardFile(this.pathOf(file)))?.tasks;
    if (!rows) throw new LizaError('not_found', `There is no file ${file}. Check the path.`);
    const fault = refuseBatch(
      rows.map(({ id, depends_on }) => ({ id, dependsOn: depends_on })),
      [],
    );
    return fault ? [fault] : [];
  }
}
