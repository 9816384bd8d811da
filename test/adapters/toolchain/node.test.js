import assert from 'node:assert/strict';
import { commandsFor, under } from '#support/toolchain.js';

const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) });
const TESTED = { scripts: { test: 'mocha' }, devDependencies: { mocha: '1' } };
const PLACEHOLDER = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };
const app = manifest(TESTED);
const using = (packageManager) => manifest({ ...TESTED, packageManager });
const workspace = { ...manifest({ workspaces: ['./packages/*/'] }), ...under('packages/a', app) };

describe('Node detection', () => {
  for (const [shape, files, setup, checks] of [
    ['npm', { ...app, 'package-lock.json': '' }, ['npm ci'], ['npm test']],
    ['no lockfile', app, ['npm install --no-package-lock'], ['npm test']],
    [
      'tests but no dependencies yet',
      manifest({ scripts: { test: 'node --test' } }),
      ['npm install --no-package-lock'],
      ['npm test'],
    ],
    ['the placeholder script', manifest(PLACEHOLDER), [], []],
    [
      'an app with no tests',
      manifest({ scripts: { build: 'tsc -b && vite build', lint: 'eslint .', typecheck: 'tsc' } }),
      ['npm install --no-package-lock'],
      ['npm run lint', 'npm run typecheck', 'npm run build'],
    ],
    [
      'tests beside other scripts',
      manifest({ scripts: { test: 'mocha', lint: 'eslint .' } }),
      ['npm install --no-package-lock'],
      ['npm run lint', 'npm test'],
    ],
    [
      'scripts that rewrite, watch or deploy',
      manifest({
        scripts: {
          ...{ lint: 'eslint --fix .', types: 'tsc -w', build: 'vite build' },
          ...{ postbuild: 'npm run ship', ship: 'gh-pages -d dist' },
        },
      }),
      [],
      [],
    ],
    [
      'scripts that cannot fail',
      manifest({ scripts: { test: 'echo "ok; fine"', lint: 'eslint . || true', build: ' ' } }),
      [],
      [],
    ],
    [
      'a workspace with no tests, one of whose builds deploys',
      {
        ...manifest({ workspaces: ['*'], scripts: { build: 'turbo run build' } }),
        ...under('a', manifest({ scripts: { build: 'tsc', lint: 'eslint .' } })),
        ...under('b', manifest({ scripts: { build: 'tsc && wrangler deploy' } })),
      },
      ['npm install --no-package-lock'],
      ['(cd ./a && npm run build)', 'npm run lint --workspaces --if-present'],
    ],
    ['a BOM', { 'package.json': `\uFEFF${JSON.stringify(PLACEHOLDER)}` }, [], []],
    [
      'a broken manifest',
      { 'package.json': '{"scripts":' },
      ['npm install --no-package-lock'],
      ['npm test'],
    ],
    [
      'pnpm beside a stray npm lockfile',
      { ...app, 'pnpm-lock.yaml': '', 'package-lock.json': '' },
      ['pnpm install --frozen-lockfile'],
      ['pnpm test'],
    ],
    [
      'packageManager over a lockfile',
      { ...using('pnpm@9.0.0'), 'yarn.lock': '' },
      ['pnpm install --no-lockfile'],
      ['pnpm test'],
    ],
    ['Yarn 1', { ...app, 'yarn.lock': '' }, ['yarn install --frozen-lockfile'], ['yarn test']],
    [
      'Yarn 4',
      { ...app, 'yarn.lock': '__metadata:\n' },
      ['yarn install --immutable'],
      ['yarn install --immutable && yarn test'],
    ],
    ['Bun', { ...app, 'bun.lock': '' }, ['bun install --frozen-lockfile'], ['bun run test']],
    ['Bun with no lockfile', using('bun@1.2.0'), ['bun install --no-save'], ['bun run test']],
    [
      'a workspace with a stray lockfile in a member',
      { ...workspace, 'package-lock.json': '', 'packages/a/package-lock.json': '' },
      ['npm ci'],
      ['npm test --workspaces --if-present'],
    ],
    [
      'a workspace with a placeholder in a member',
      {
        ...workspace,
        ...under("packages/b's", app),
        ...under('packages/c', manifest(PLACEHOLDER)),
      },
      ['npm install --no-package-lock'],
      [`(cd ./packages/a && npm test) && (cd './packages/b'\\''s' && npm test)`],
    ],
    [
      'a package that the workspace leaves out',
      {
        'pnpm-workspace.yaml': 'packages: [p/*, "!p/b"]',
        'pnpm-lock.yaml': '',
        ...under('p/a', app),
        ...under('p/b', { ...app, 'package-lock.json': '' }),
      },
      ['pnpm install --frozen-lockfile', 'p/b$ npm ci'],
      ['pnpm --recursive run test', 'p/b$ npm test'],
    ],
    [
      'an unlocked manifest inside a package',
      { ...app, 'package-lock.json': '', ...under('lib', app) },
      ['npm ci'],
      ['npm test'],
    ],
    [
      'an unlocked package on its own',
      under('web', app),
      ['web$ npm install --no-package-lock'],
      ['web$ npm test'],
    ],
  ]) {
    it(`handles ${shape}`, async () =>
      assert.deepEqual(await commandsFor(files), { setup, checks }));
  }
});
