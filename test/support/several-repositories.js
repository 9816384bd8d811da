import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { createRepository } from './repository.js';
import { scenario } from './scenario.js';
import { GitHub } from './services/github.js';
import { SPECIFIED } from './tickets.js';

// APP comes first, so that only the tickets' dependencies can put API's work before it.
const routes = (api) => [
  { name: 'app', path: './app', match: '[APP]', base_branch: 'trunk' },
  { name: 'api', path: api, match: '[API]' },
];

/**
 * Two repositories, each with a forge of its own. That of `api` is the tracker too. Commands run in
 * a plain folder that holds both, or with `isNested` in `api`, which then holds `app`.
 */
export async function twoRepositories({ isNested, config, ...options }, story) {
  const forges = { api: await GitHub.start(), app: await GitHub.start() };
  const tracker = forges.api;
  try {
    await scenario({ ...options, name: 'api', config: null, env: tracker.env }, async (world) => {
      const top = isNested ? world.repo.root : world.folder;
      const app = await createRepository({ name: 'app', parent: top, branch: 'trunk' });
      for (const [repo, { remote }] of [
        [world.repo, forges.api],
        [app, forges.app],
      ]) {
        await repo.git('remote', 'add', 'origin', remote);
        await repo.git('push', '--quiet', 'origin', 'HEAD');
      }
      await app.git('switch', '--quiet', '--create', 'elsewhere');
      await app.write({ '.liza/config.yaml': stringify({ forge: forges.app.forge }) });
      if (!isNested) await world.repo.write({ '.liza/config.yaml': 'forge: {repo: acme/app}' });

      async function configure(more) {
        const whole = {
          agents: { doer: 'script', reviewer: 'script' },
          providers: { script: { command: ['sh', join(world.folder, 'agent.sh')] } },
          tracker: { ...tracker.tracker, poll_interval: '1s' },
          forge: tracker.forge,
          pr: { poll_interval: '300ms', checks_grace: '1ms' },
          repos: routes(isNested ? '.' : 'api'),
          sandbox: world.sandbox(),
          ...config,
          ...more,
        };
        await mkdir(join(top, '.liza'), { recursive: true });
        await writeFile(join(top, '.liza/config.yaml'), stringify(whole));
      }
      await configure();
      await story(
        Object.assign(world, {
          ...{ top, app, forges, tracker, configure },
          liza: (...args) => world.lizaIn(top, ...args),
          seed: (title, { after, ...fields } = {}) =>
            tracker.seed({
              ...{ title, body: SPECIFIED + (after ? `\n\nDepends on #${after}` : '') },
              ...fields,
            }),
        }),
      );
    });
    assert.deepEqual([...forges.api.complaints, ...forges.app.complaints], []);
  } finally {
    await Promise.all(Object.values(forges).map((forge) => forge.close()));
  }
}
