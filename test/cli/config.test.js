import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { examineServices } from '#dist/cli/features/tickets/examine.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { scenario } from '#support/scenario.js';
import { reply, TOKEN } from '#support/services/front.js';
import { GitHub } from '#support/services/github.js';
import { plant } from '#support/snapshot.js';
import { TRACKERS } from '#dist/domain/tickets/settings.js';
import { DOWN, ENTER, onTerminal } from '#support/terminal.js';

const [CONFIG, LISA] = ['.liza/config.yaml', '.lisa/config.yaml'];
const COMMENTED = '# Ours\nmax_agents: 2 # few\n';
const read = ({ root }, file = CONFIG) => readFileSync(join(root, file), 'utf8');

describe('liza config', () => {
  it('shows, gets and sets in both spellings, and keeps comments', () =>
    scenario({ config: null }, async ({ repo, ok, expect, liza }) => {
      await repo.write({ [CONFIG]: `${COMMENTED}repos: [{name: a, path: a}]\n` });
      const sets = [
        'tracker.scope=a=b',
        'tracker.kind=linear',
        'forge.kind=gitlab',
        'pr.reviewers=[a, b]',
      ];
      sets.push('reactions.ci_failed.max_retries=1', 'repos.0.match=[API]');
      await ok('config', ...sets.flatMap((one) => ['--set', one]));
      const before = read(repo);
      assert.ok(before.startsWith(COMMENTED));
      assert.deepEqual(parse(before), {
        ...{ max_agents: 2, tracker: { scope: 'a=b', kind: 'linear' }, forge: { kind: 'gitlab' } },
        ...{ pr: { reviewers: ['a', 'b'] }, reactions: { ci_failed: { max_retries: 1 } } },
        repos: [{ name: 'a', path: 'a', match: '[API]' }],
      });
      assert.equal((await liza('config', '--get', 'tracker.scope')).stdout, 'a=b');
      assert.match((await liza('config', 'show')).stdout, /^# Ours\n[^]*# Branch: integration/);
      assert.deepEqual((await ok('config', '--show')).value, parse(before));
      await expect(1, 'config', '--set', 'max_agents=3', '--set', 'pr.draft=perhaps');
      await expect(2, 'config', '--set', 'pr.draft');
      assert.equal(read(repo), before);
    }));
});

describe('liza init, for tickets', () => {
  it('adds a tracker to a config, from flags and the git remote', () =>
    scenario({ config: null }, async ({ repo, liza, expect, ok }) => {
      await repo.git('remote', 'add', 'origin', 'git@git.example.com:team/app.git');
      assert.match(
        (await expect(2, 'init', '--tracker', 'linear')).message,
        /--scope with the team/,
      );
      assert.ok(!existsSync(join(repo.root, '.liza')));
      await repo.write({ [CONFIG]: COMMENTED });
      assert.match((await liza('init', '--tracker', 'forgejo')).stdout, /environment: GITEA_TOKEN/);
      const gitea = { kind: 'gitea', scope: 'team/app', url: 'https://git.example.com' };
      assert.deepEqual(parse(read(repo)).tracker, gitea);
      await ok('init', '--tracker', 'linear', '--scope', '[A] #1');
      assert.deepEqual(parse(read(repo)).tracker, { kind: 'linear', scope: '[A] #1' });
      assert.ok(read(repo).startsWith(COMMENTED));
    }));

  it("converts lisa's config once, after the flags, and leaves it alone", () =>
    scenario({ config: null }, async ({ repo, liza, ok }) => {
      const lisa =
        '\uFEFFprovider: codex\r\nsource: shortcut\r\nbase_branch: gone\r\nbell: true\r\n';
      await repo.write({ [LISA]: lisa });
      const { stdout } = await liza('init', '--default-cli', 'claude');
      assert.match(stdout, /Not carried over:\n {2}base_branch: There is no branch gone/);
      const { agents, tracker, base_branch, notify } = parse(read(repo));
      assert.deepEqual(notify, { bell: true });
      assert.deepEqual(
        [agents.doer, tracker, base_branch],
        ['claude', { kind: 'shortcut' }, 'main'],
      );
      assert.deepEqual((await ok('init')).written, []);
      await ok('init', '--from-lisa');
      assert.equal(parse(read(repo)).agents.doer, 'codex');
      assert.equal(read(repo, LISA), lisa);
    }));

  (process.platform === 'linux' ? it : it.skip)('asks for the tracker on a terminal', () =>
    scenario({ config: null }, async (world) => {
      const { stdout } = await onTerminal(
        world,
        ['init'],
        [
          [/How do you want/, DOWN + ENTER],
          [/Which CLI writes/, ENTER],
          [/Which CLI reviews/, ENTER],
          [/from a tracker/, DOWN.repeat(TRACKERS.indexOf('trello') + 1) + ENTER],
          [/the board's name/, `Our Board${ENTER}`],
        ],
      );
      assert.match(stdout, /TRELLO_API_KEY and TRELLO_TOKEN/);
      assert.deepEqual(parse(read(world.repo)).tracker, { kind: 'trello', scope: 'Our Board' });
    }),
  );
});

describe('liza doctor, for tickets', () => {
  let service;
  beforeEach(async () => (service = await GitHub.start()));
  afterEach(() => service.close());

  it('checks the login and the labels, and never prints the token', () => {
    const config = { tracker: service.tracker, forge: service.forge };
    return scenario({ config, env: service.env }, async ({ repo, ok, expect, env }) => {
      const faults = async () => (await expect(1, 'doctor')).details.checks.filter(({ ok }) => !ok);
      await repo.git('remote', 'add', 'origin', service.remote);
      const { checks } = await ok('doctor');
      assert.match(checks.find(({ name }) => name === 'tracker').detail, /label ready exists/);
      assert.match(checks.find(({ name }) => name === 'forge').detail, /may push/);
      service.labels = [];
      assert.match((await faults())[0].detail, /^there is no label ready. Make it/);
      assert.ok(!service.calls.some(({ isWrite }) => isWrite));

      service.answer = ({ headers }) => reply(401, `No such login: ${headers.authorization}`);
      const refused = await faults();
      assert.deepEqual(
        refused.map(({ name }) => name),
        ['tracker', 'forge'],
      );
      assert.match(refused[0].detail, /401[^]*Check GITHUB_TOKEN/);
      assert.ok(!JSON.stringify(refused).includes(TOKEN));
      env.GITHUB_TOKEN = '';
      assert.match((await faults())[0].detail, /GITHUB_TOKEN.* is not set/);
    });
  });

  it("serves lisa's folder above several repositories", () =>
    scenario({ config: null, env: service.env }, async ({ folder, repo, lizaIn }) => {
      const above = async (...args) => JSON.parse((await lizaIn(folder, ...args, '--json')).stdout);
      const repos = [
        { name: 'api', path: repo.root },
        { name: 'app', path: 'gone' },
      ];
      plant(folder, {
        [LISA]: JSON.stringify({ source: 'github-issues', base_branch: 'main', repos }),
      });
      await repo.git('remote', 'add', 'origin', `${service.url}/${service.forge.repo}.git`);
      const { lisa } = (await above('init')).result;
      assert.deepEqual(
        lisa.left.map(({ key }) => key),
        ['base_branch'],
      );
      const sets = ['tracker', 'forge'].map(
        (key) => `--set=${key}=${JSON.stringify(service[key])}`,
      );
      assert.ok((await above('config', ...sets)).ok);
      const { checks } = (await above('doctor')).error.details;
      assert.deepEqual(
        checks.slice(2).map(({ name, ok }) => [name, ok]),
        [
          ['repos', false],
          ['tracker of api', true],
          ['forge of api', true],
        ],
      );
    }));

  it('gives up on a service that does not answer', () =>
    scenario({ config: null }, async ({ repo }) => {
      service.answer = () => new Promise(() => {});
      const config = parseConfig(JSON.stringify({ tracker: service.tracker }), 'config');
      const { env } = process;
      process.env = { ...env, ...service.env };
      const found = await examineServices(repo.root, { config }, 200).finally(
        () => (process.env = env),
      );
      assert.match(found[0].detail, /no answer in 0.2 s.\nCheck your network, and tracker.url/);
      assert.match(found[1].detail, /git remote add origin/);
    }));
});
