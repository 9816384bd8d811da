import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { EventReader } from '#dist/adapters/store/events.js';
import { fullText } from '#dist/adapters/store/texts.js';
import { runChecks } from '#dist/activities/checks/run-checks.js';
import { Git } from '#dist/adapters/git/git.js';
import { chooseIsolation } from '#dist/adapters/sandbox/isolation.js';
import { gatesAt } from './gates.js';
import { createRepository } from './repository.js';
import { enterThrowawayHome } from './throwaway-home.js';

/** Call inside `describe`: `open` makes a repository, whose `on` checks a change to its base. */
export function useChecks() {
  const world = {};
  beforeEach(async () => (world.home = await enterThrowawayHome()));
  afterEach(async () => {
    await world.repo?.remove();
    await world.home.remove();
  });

  world.open = async ({ files, setup, config, isolation }) => {
    const { home } = world;
    const repo = (world.repo = await createRepository({ files }));
    const marks = home.path('marks');
    Object.assign(process.env, {
      MARKS: marks,
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    });
    const { project, settings } = gatesAt(repo.root, home.path('liza/project'), {
      ...{ sandbox: { allow: { paths: marks } }, post_worktree_cmd: setup ?? [], ...config },
    });
    await mkdir(marks);
    const found = await chooseIsolation(settings.config);
    settings.isolation = found && { ...found, ...isolation };
    let steps = 0;

    /** What the check printed, or RED and its report. With no changes it runs on the base. */
    async function on(changes, run, { slot = 1, purpose = 'submission' } = {}) {
      await repo.git('checkout', '--quiet', '--detach', 'main');
      const isChanged = Object.keys(changes).length > 0;
      const commit = await (isChanged ? repo.commit(changes) : repo.git('rev-parse', 'HEAD'));
      const site = {
        ...{ project, slot, git: new Git(repo.root), signal: new AbortController().signal },
        settings: { ...settings, checks: [{ name: 'test', run }] },
        folder: join(project.home, 'runs', 'task@1', String((steps += 1))),
      };
      const result = await runChecks(site, { commit, purpose });
      return result.outcome === 'green'
        ? fullText(project, result.receipts[0].output)
        : `RED ${fullText(project, result.report)}`;
    }

    const log = join(marks, 'installs');
    const installs = () => (existsSync(log) ? readFileSync(log, 'utf8').length : 0);
    const told = async () =>
      (await new EventReader(project).next())
        .filter(({ action }) => action === 'sandbox_opened')
        .map(({ detail }) => detail);
    return { on, installs, told, home, settings };
  };
  return world;
}
