import { resolveForge } from '../../../adapters/forges/remote.js';
import { Git } from '../../../adapters/git/git.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { resolveSettings } from '../../../adapters/project/resolve-settings.js';
import { listSome } from '../../../domain/engine/text.js';
import type { Line } from '../../../domain/lines.js';
import type { Outcome, Place } from '../../shared/base.js';
import { openPull, planPull } from './integration-pull.js';
import { describeLanding, landingFacts, leftOutLines } from './output.js';

export async function contextWithForge({ project, repository }: Place): Promise<RepoContext> {
  const settings = await resolveSettings(project, repository.top);
  const git = new Git(repository.top, settings.config.timeouts.gitMs);
  settings.forge = await resolveForge(git, settings.config);
  return { project, git, settings };
}

export async function landByPull(
  place: Place,
  line: Line,
  flags: Record<'dry-run' | 'verbose' | 'quiet', boolean>,
): Promise<Outcome> {
  const context = await contextWithForge(place);
  const plan = await planPull(context, line);
  const { branch, base, to: commit, tasks, reverts, conflicts } = plan;
  const result = { branch, base, commit, ...landingFacts(plan), conflicts, landed: false };
  if (!tasks.length && !reverts.length) {
    const text = `The remote's ${base} already holds every merged task.`;
    return { result: { outcome: 'nothing', ...result }, text };
  }
  const lines = [
    ...describeLanding(branch, `the remote's ${base}`, plan),
    ...leftOutLines(line, plan),
    ...(conflicts.length
      ? [`It conflicts in ${listSome(conflicts)}. To mend that, pull ${base} and run liza sync.`]
      : []),
  ];
  if (flags['dry-run']) {
    const text = [...lines, 'Next: liza land --pr'].join('\n');
    return { result: { outcome: 'pull-request', ...result }, text, isAnswer: true };
  }
  const { checkLanding } = await import('../../client/branch-operation.js');
  const next = `pull and push ${base}, so that the remote's is the same as yours, then liza sync`;
  const refused = await checkLanding(
    place,
    { commit: plan.toCheck, baseBranch: base, next },
    flags,
  );
  if (refused) return refused;

  const { pull, isNew, warnings } = await openPull(context, plan);
  const { number, url } = pull;
  return {
    result: { outcome: 'pull-request', ...result, pull_request: { number, url }, warnings },
    text: [...lines, ...warnings, `${isNew ? 'Opened' : 'Updated'} ${url}`].join('\n'),
  };
}
