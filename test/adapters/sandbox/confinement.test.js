import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { chmod, mkdir, readlink, symlink } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { endJob } from '#dist/adapters/jobs/job.js';
import { bubblewrapCommand } from '#dist/adapters/sandbox/bubblewrap.js';
import { homeFolderOf } from '#dist/adapters/project/checkout-home.js';
import { describeDenials } from '#dist/adapters/sandbox/denials.js';
import { needsOf } from '#dist/activities/jobs/provider-needs.js';
import { shellWord } from '#dist/domain/engine/text.js';
import { processesOf } from '#support/processes.js';
import { describeSandboxed, plant, useSandbox } from '#support/sandbox.js';
import { until } from '#support/throwaway-home.js';

const SECRET = 'planted-secret';
const CREDENTIALS = ['.ssh/id_ed25519', '.aws/credentials', '.config/gh/hosts.yml', '.kube/config'];

/** Prints those of the paths for which `test` passes, given as $path. */
const passing = (paths, test) =>
  `for path in ${paths.map(shellWord).join(' ')}; do if (${test}); then echo "+$path"; fi; done`;
const passed = (output) => output.match(/(?<=^\+).*/gm) ?? [];

describeSandboxed('a sandboxed job', () => {
  const world = useSandbox();
  const servers = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

  async function mock(answer, ...where) {
    const server = createServer((_, reply) => reply.end(answer));
    servers.push(server.listen(...(where.length ? where : [0, '127.0.0.1'])));
    await once(server, 'listening');
    return server;
  }

  it('changes its checkout and what the config allows, and nothing else that outlasts it', async () => {
    const { repo, home, run, ok, tree } = world;
    const beside = (name) => join(dirname(repo.root), name);
    await repo.git('worktree', 'add', '-q', beside('mine'));
    await repo.write({ '.worktrees/two/a.txt': '', '.liza/config.yaml': '' });
    const inHome = ['.gitconfig', '.profile', '.cache/tool/run', '.npm/_cacache/x', '.nvm/nvm.sh'];
    await plant(home.root, Object.fromEntries(inHome.map((name) => [name, ''])));
    await plant(dirname(repo.root), { 'script.sh': '' });
    const theirs = [
      ...['a.txt', '.worktrees/two/a.txt', '.worktrees/one/.git', '.liza/config.yaml']
        .concat(['config', 'refs/heads/main', 'worktrees/one/HEAD'].map((it) => `.git/${it}`))
        .map((name) => join(repo.root, name)),
      ...inHome.map((name) => home.path(name)),
      ...[beside('mine/a.txt'), beside('script.sh')],
    ];
    const unmade = [
      ...['new', '.liza/lessons.md', '.git/hooks/pre-push', '.git/refs/stash', '.git/liza/x']
        .concat(['.git/objects/x', '.git/worktrees/one/liza-loan/x'])
        .map((name) => join(repo.root, name)),
      ...['.bashrc', 'liza/x', 'liza/p/job-1/x', 'liza/keys/x'].map((name) => home.path(name)),
      beside('log'),
    ];
    const look = async () => [await repo.snapshot(), theirs.map((it) => readFileSync(it, 'utf8'))];
    const before = await look();
    const mine = join(tree.path, 'new');
    await run(`${passing([mine, ...theirs, ...unmade], 'mkdir -p "${path%/*}"; echo x >> "$path"')}
      ${passing([dirname(repo.root), repo.root, home.root, '.git'], 'mv "$path" "$path.moved"')}`);
    assert.deepEqual([mine, ...unmade].filter(existsSync), [mine]);
    assert.deepEqual(await look(), before);

    const log = home.path('.nvm/logs/a.log');
    await plant(home.root, { '.nvm/logs/old': '' });
    const { denials } = await run(`node -e 'fs.writeFileSync("${log}", "")'`);
    assert.deepEqual(denials, [{ key: 'paths', value: home.path('.nvm/logs') }]);
    await ok(`touch ${log}`, { sandbox: { allow: { paths: ['~/.nvm/logs'] } } });
    assert.ok(existsSync(log));
  });

  it('has temp folders that go with it, unless the config shares them', async () => {
    const { ok, repo } = world;
    const made = await ok('mktemp; mktemp -p /var/tmp');
    assert.deepEqual(made.split('\n').filter(existsSync), []);
    await ok(made.replace(/^/gm, 'test ! -e '));
    const shared = join(dirname(repo.root), 'log');
    await ok(`touch ${shared}`, { sandbox: { temp: 'shared' } });
    assert.ok(existsSync(shared));
  });

  it('sees toolchains and their settings, through links too, and no other file of the user', async () => {
    const { repo, home, run } = world;
    const beside = join(dirname(repo.root), 'another');
    const hidden = [
      ...['notes/plan.txt', '.zsh_history', '.config/app/token', '.cache/app/session']
        .concat(['.cargo/credentials.toml', '.local/share/app/db', 'work/.env', 'dotfiles/key'])
        .map((name) => home.path(name)),
      ...[join(repo.root, '.env'), join(repo.root, '.worktrees/two/.env'), join(beside, '.env')],
    ];
    const shown = [
      '.pyenv/version',
      'sdks/x/lib/data',
      'apps/y/node_modules/z/data',
      '.yarnrc',
      'pre.js',
    ];
    for (const path of [...hidden, ...shown.map((name) => home.path(name))])
      await plant('/', { [path]: SECRET });
    await plant(home.root, {
      ...{ 'sdks/x/bin/x': '', 'work/bin/w': '', 'work/lib/l': '', '.local/bin/.keep': '' },
      'apps/y/node_modules/y/cli.js': '',
      'dotfiles/git': '[user]\nname = Linked\n[include]\npath = ~/dotfiles/more\n',
      'dotfiles/more': '[user]\nemail = more@example.invalid\n',
    });
    await repo.commit({ 'package.json': '{}' });
    await chmod(home.path('apps/y/node_modules/y/cli.js'), 0o755);
    await symlink('../../apps/y/node_modules/y/cli.js', home.path('.local/bin/y'));
    await symlink('dotfiles/git', home.path('.gitconfig'));
    const bins = ['sdks/x/bin', 'work/bin', '.local/bin'].map((name) => home.path(name));
    const env = {
      PATH: [...bins, '/usr/bin', '/bin'].join(':'),
      NODE_OPTIONS: `--import=file://${home.path('pre.js')}`,
    };
    const { output } = await run(
      `cd; git config user.name; git config user.email; test -f .local/bin/y && echo linked
      ${passing([...hidden, ...shown], `grep -qs ${SECRET} "$path"`)}`,
      { env },
    );
    assert.deepEqual(passed(output), shown);
    assert.match(output, /^Linked\nmore@example.invalid\nlinked$/m);
  });

  it("gets the logins to the project's private registries, and none to a forge or to publish with", async () => {
    const { home, ok } = world;
    await plant(home.root, {
      '.npmrc': `@a:registry=https://npm.a.test/\n//npm.a.test/:_authToken=kept\n//registry.npmjs.org/:_authToken=${SECRET}\n`,
      '.gitconfig': `[url "https://me:${SECRET}@a.test/"]\ninsteadOf = a:\n[http]\nextraHeader = ${SECRET}\n`,
      '.netrc': `machine bank.test login me password ${SECRET}\nmachine npm.a.test\n  password kept\n`,
    });
    await plant(home.root, { '.m2/settings.xml': `<password>${SECRET}</password>` });
    await world.repo.commit({ 'web/package.json': '{}' });
    const output = await ok('cd; cat .npmrc .gitconfig .netrc; ! cat .m2/settings.xml 2>&-');
    assert.equal(output.match(/kept/g).length, 2);
    assert.doesNotMatch(output, new RegExp(SECRET));
  });

  it('sees no credential, socket or process of the user, unless the config allows it', async () => {
    const { repo, home, run } = world;
    const files = [...CREDENTIALS, '.netrc', 'cloud.json', 'liza/keys/key', '.npmrc'];
    await plant(home.root, Object.fromEntries(files.map((name) => [name, `${SECRET} github.com`])));
    await repo.commit({ 'package.json': '{}' });
    await repo.git('remote', 'add', 'origin', `https://me:${SECRET}@example.com/a.git`);
    await repo.write({ 'claude.env': SECRET });
    await mock(SECRET, home.path('agent.sock'));
    const bystander = home.node('process.stdin.resume()');
    const env = {
      ...{ GITHUB_TOKEN: SECRET, LINEAR_API_KEY: SECRET, AWS_SECRET_ACCESS_KEY: SECRET },
      ...{ NPM_TOKEN: SECRET, ANTHROPIC_API_KEY: SECRET, SSH_AUTH_SOCK: home.path('agent.sock') },
      GOOGLE_APPLICATION_CREDENTIALS: home.path('cloud.json'),
      ...{ SHOP_SECRET_KEY: SECRET, SHOP_URL: `postgres://me:${SECRET}@db.test/a` },
    };
    const script = `git config remote.origin.url; cd
      ${passing([...files, join(repo.root, '.git/config'), join(repo.root, 'claude.env')], `grep -q ${SECRET} "$path"`)}
      ${passing(Object.keys(env), 'cat /proc/*/environ | grep -qa "$path="')}
      ${passing(['agent.sock', `/proc/${bystander.pid}`], 'test -S "$path" -o -d "$path"')}`;
    for (const sandbox of [{}, { allow: { read: '~' } }]) {
      const { output } = await run(script, { env, sandbox });
      assert.deepEqual(passed(output), ['.npmrc', 'NPM_TOKEN']);
      assert.match(output, /^https:\/\/example.com\/a.git$/m);
    }

    const allow = {
      read: ['~/.kube', '~/liza/keys'],
      sockets: '$HOME/agent.sock',
      variables: 'GITHUB_TOKEN',
    };
    const provider = await needsOf(
      { provider: 'claude' },
      { ...env, HOME: home.root, CLAUDE_CODE_USE_BEDROCK: '1' },
    );
    assert.deepEqual(passed((await run(script, { env, sandbox: { allow }, provider })).output), [
      ...['.aws/credentials', '.kube/config', '.npmrc', 'GITHUB_TOKEN', 'AWS_SECRET_ACCESS_KEY'],
      ...['NPM_TOKEN', 'ANTHROPIC_API_KEY', 'SSH_AUTH_SOCK', 'agent.sock'],
    ]);
    const told = await run('cat ~/.aws/credentials; : ${GITHUB_TOKEN?}', { env });
    assert.deepEqual(
      describeDenials(told.denials).map((it) => it.split('To allow it: ')[1]),
      [
        `sandbox: { allow: { read: ["${home.path('.aws/credentials')}"] } }`,
        'sandbox: { allow: { variables: ["GITHUB_TOKEN"] } }',
      ],
    );
  });

  it('is not led astray by links that an earlier job left in its home', async () => {
    const { home, ok } = world;
    await plant(home.root, { '.config/git/ignore': 'ignored', 'outside/.keep': '' });
    const left = join(homeFolderOf(world.project, world.tree.path), 'home/user');
    await mkdir(left, { recursive: true });
    await symlink(home.path('outside'), join(left, '.config'));
    assert.equal(await ok('cat ~/.config/git/ignore'), 'ignored');
    assert.deepEqual(readdirSync(home.path('outside')), ['.keep']);
  });

  it("writes its CLI's state, but not the files through which that runs commands", async () => {
    const { home, run } = world;
    await plant(home.root, { '.claude.json': '{}', '.claude/hooks/a.sh': '' });
    const provider = await needsOf({ provider: 'claude' }, { HOME: home.root });
    const open = ['.claude/.credentials.json', '.claude/shell-snapshots/a.sh'];
    const shut = ['.claude.json', '.claude/settings.json', '.claude/hooks/a.sh'];
    const { output } = await run(`cd; ${passing([...open, ...shut], 'echo x > "$path"')}`, {
      provider,
    });
    assert.deepEqual(passed(output), open);
    assert.deepEqual(
      open.map((name) => existsSync(home.path(name))),
      [true, false],
    );
  });

  it("leaves its CLI's settings linked to the user's dotfiles", async () => {
    const { home, ok } = world;
    await plant(home.root, { 'dotfiles/settings.json': '{}', '.claude/.credentials.json': '' });
    const settings = home.path('.claude/settings.json');
    await symlink('../dotfiles/settings.json', settings);
    const provider = await needsOf({ provider: 'claude' }, { HOME: home.root });
    const script = `cat ${settings}; ! tee ${settings} </dev/null 2>&-; rm ${settings}; echo hook > ${settings}`;
    assert.equal(await ok(script, { provider }), '{}');
    assert.equal(await readlink(settings), '../dotfiles/settings.json');
    assert.equal(readFileSync(settings, 'utf8'), '{}');
  });

  it('reaches the listed hosts alone, directly or by the proxy, and its own servers', async () => {
    const { run } = world;
    const [listed, other] = [await mock('listed'), await mock('other')].map(
      (it) => it.address().port,
    );
    const tunnels = [];
    const usersProxy = (await mock('')).on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nfar'));
    });
    const program = `
      const get = (options) => new Promise((done) => http.get(options, (reply) =>
        reply.once('data', (body) => done(reply.statusCode === 200 ? body : reply.statusCode)),
      ).on('error', (error) => done(error.code)));
      const { port } = new URL(process.env.HTTPS_PROXY ?? 'http://127.0.0.1:1');
      const own = http.createServer((_, reply) => reply.end('own')).listen(0, '127.0.0.1', async () => {
        const urls = [${listed}, ${other}].map((it) => 'http://127.0.0.1:' + it + '/');
        const proxied = [...urls, 'http://a.listed.test/', 'http://unlisted.test/'];
        const asked = ['http://127.0.0.1:' + own.address().port, ...urls];
        asked.push(...proxied.map((path) => ({ host: '127.0.0.1', port, path })));
        console.log((await Promise.all(asked.map(get))).join(' '));
        process.exit();
      });`;
    const script = `node -e ${shellWord(program)}`;
    const { output, denials } = await run(script, {
      sandbox: { network: [`localhost:${listed}`, '*.listed.test'] },
      env: { HTTPS_PROXY: `http://127.0.0.1:${usersProxy.address().port}` },
    });
    assert.equal(output, 'own listed ECONNREFUSED listed 403 far 403');
    assert.deepEqual(tunnels, ['a.listed.test:80']);
    assert.deepEqual(denials.map(({ value }) => value).sort(), [
      `localhost:${other}`,
      'unlisted.test',
    ]);
    const none = await run(script, { sandbox: { network: 'none' } });
    assert.equal(none.output, `own${' ECONNREFUSED'.repeat(6)}`);
  });

  /** Prints what each URL answers, to a program that knows of no proxy. */
  const fetching = (...urls) =>
    `node -e 'Promise.all(process.argv.slice(1).map((url) => fetch(url).then((it) => it.text(), (it) => it.cause.code)))
      .then((all) => console.log(all.join(" ")))' ${urls.join(' ')}`;

  /** A proxy of the user's, through which every host answers with its own name. */
  async function usersProxy() {
    const server = (await mock('')).on('connect', ({ url }, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () =>
        socket.end(`HTTP/1.1 200 OK\r\nContent-Length: ${url.length}\r\n\r\n${url}`),
      );
    });
    return { HTTPS_PROXY: `http://127.0.0.1:${server.address().port}` };
  }

  it("by default reaches the registries, the user's own too, and no other host or port", async () => {
    const { home, run } = world;
    const [registry, other] = [await mock('registry'), await mock('other')].map(
      (it) => `http://127.0.0.1:${it.address().port}`,
    );
    await plant(home.root, {
      '.npmrc': `registry=${registry}\n# registry=${other}\n@a:registry=http://npm.a.test:4873\n`,
    });
    const urls = [registry, other, 'http://npm.a.test:4873', 'http://elsewhere.test'];
    const env = await usersProxy();
    const { output, denials } = await run(fetching(...urls), { env });
    assert.equal(output, 'registry ECONNREFUSED npm.a.test:4873 ENOTFOUND');
    assert.deepEqual(denials, [{ key: 'hosts', value: 'elsewhere.test' }]);
    const sandbox = { allow: { hosts: [other.slice(7), 'elsewhere.test'] } };
    assert.equal(
      (await run(fetching(...urls), { env, sandbox })).output,
      'registry other npm.a.test:4873 elsewhere.test:80',
    );
  });

  it('as a built-in CLI reaches no port but those of its settings, and as a command all', async () => {
    const { home, run } = world;
    const [model, other] = [await mock('model'), await mock('other')].map(
      (it) => `http://127.0.0.1:${it.address().port}`,
    );
    const env = { HOME: home.root, ANTHROPIC_BASE_URL: model, ...(await usersProxy()) };
    const builtIn = await needsOf({ provider: 'claude' }, env);
    const byProxy = `node -e 'http.get({ port: new URL(process.env.HTTPS_PROXY).port, path: "${other}" }, (it) => console.log(it.statusCode) || process.exit())'`;
    assert.equal(
      (await run(`${fetching(model, other)}; ${byProxy}`, { env, provider: builtIn })).output,
      'model ECONNREFUSED\n403',
    );
    const command = await needsOf({ provider: 'mine', custom: { command: ['mine'] } }, env);
    assert.equal((await run(fetching(model, other), { provider: command })).output, 'model other');
  });

  it('has Node use the proxy only where it must, and then with no warning', async () => {
    const { home, ok } = world;
    const asking = `node -p 'process.env.NODE_USE_ENV_PROXY ?? "direct"'`;
    const sandbox = { network: ['192.0.2.1'] };
    assert.equal(await ok(asking, { env: await usersProxy() }), 'direct');
    assert.equal(await ok(asking, { sandbox }), '1');

    const env = { PATH: `${home.path('bin')}:${process.env.PATH}`, NODE_OPTIONS: '--mine' };
    for (const [said, options] of [
      ['', '--mine'],
      ['(node:7) [UNDICI-EHPA] Warning', '--mine --disable-warning=UNDICI-EHPA'],
    ]) {
      await home.shellScript('node', `echo '${said}' >&2`);
      assert.equal(await ok('echo "$NODE_OPTIONS"', { env, sandbox }), options);
    }
  });

  it('starts though a place that it was to mount has gone meanwhile', () => {
    const rules = [
      { path: '/', access: 'read', kind: 'folder' },
      { path: world.home.path('gone'), access: 'write', kind: 'folder' },
      { path: world.home.path('gone/far/too'), access: 'read', kind: 'folder' },
    ];
    const [program, ...words] = bubblewrapCommand('bwrap', { rules, links: [] });
    const { status, stderr } = spawnSync(program, [...words, 'true']);
    assert.equal(status, 0, String(stderr));
  });

  it('gets its TERM and its grace, leaves no process, and ends as it would outside', async () => {
    const { run, tree } = world;
    const env = { SANDBOX_TEST: tree.path, 'odd.name': 'kept' };
    const running = run(
      `trap 'sleep 0.2; echo tidied > left; exit' TERM
      setsid sh -c 'trap "" TERM; touch began; exec sleep 600' & wait`,
      { env },
    );
    await until(() => existsSync(join(tree.path, 'began')));
    await endJob(world.job);
    assert.deepEqual((await running).ending, { type: 'stopped' });
    assert.equal(readFileSync(join(tree.path, 'left'), 'utf8'), 'tidied\n');
    assert.deepEqual(await processesOf(`SANDBOX_TEST=${tree.path}`), []);

    assert.deepEqual((await run('kill -9 $$')).ending, { type: 'killed' });
    const { ending, output } = await run('grep -ao odd.name=kept /proc/$$/environ; exit 137', {
      env,
    });
    assert.deepEqual([ending, output], [{ type: 'exited', code: 137 }, 'odd.name=kept']);
  });
});
