import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { githubToken, noise } from '#support/made-up-secrets.js';
import { scenario } from '#support/scenario.js';

const testOf = (name, expression) =>
  `const assert = require('node:assert');\nconst lib = require('../${name}.js');\n` +
  `require('node:test').test('${name}', () => {\n  assert.equal(${expression});\n});\n`;

const PROJECT = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'sum.js': 'exports.sum = (a, b) => a + b;\n',
  'max.js': 'exports.max = (a, b) => (a > b ? a : b);\n',
  'test/sum.test.js': testOf('sum', 'lib.sum(1, 2), 3'),
};
const CONFIG = {
  post_worktree_cmd: [],
  checks: [{ name: 'test', run: 'npm test' }],
  max_coder_iterations: 1,
  max_failed_runs: 1,
};
const BREAK = "echo 'exports.sum = (a, b) => a - b;' > sum.js";
const ACCEPT_ALL =
  'liza submit-verdict $LIZA_TASK APPROVED --accept "$(seq -s, $LIZA_DECLARED_ITEMS)"';

describe('the gates', () => {
  it('hold a skipped or deleted test and a hollow test script, however the reviewer would vote', () =>
    scenario(
      {
        files: PROJECT,
        config: CONFIG,
        reviewer: ACCEPT_ALL,
        doer: `${BREAK}; case $LIZA_TASK in
          skips) sed -i.old 's/).test(/).test.skip(/' test/sum.test.js; rm test/*.old ;;
          deletes) rm test/sum.test.js ;;
          hollows) echo '{ "scripts": { "test": "true" } }' > package.json ;; esac; submit`,
      },
      async ({ add, expect, ok, runs, repo }) => {
        await add('skips', 'deletes', 'hollows');
        await expect(3, 'run');
        const reasons = (await ok('get', 'tasks')).map(({ rejection_reason }) => rejection_reason);
        assert.deepEqual(
          reasons.map((reason) => /^tampering, (\S+):[^]*liza declare/.exec(reason)?.[1]),
          ['test/sum.test.js', 'test/sum.test.js', 'package.json'],
        );
        assert.deepEqual(runs('reviewer'), []);
        assert.equal(
          await repo.git('rev-parse', 'integration'),
          await repo.git('rev-parse', 'main'),
        );
      },
    ));

  it('let a declared change and a waiver through only when the reviewer accepts that item', () =>
    scenario(
      {
        files: PROJECT,
        config: CONFIG,
        doer: `case $LIZA_TASK in
          honest) ${BREAK}; sed -i.old 's/, 3)/, -1)/' test/sum.test.js; rm test/*.old
            liza declare honest test/sum.test.js --reason "The task says so"; submit ;;
          *) echo "exports.max = Math.max;" > max.js; submit --tdd-not-required "A refactoring" ;; esac`,
        reviewer: `if [ $LIZA_TASK = ungranted ]; then approve; else ${ACCEPT_ALL}; fi`,
      },
      async ({ add, expect, statuses, runs, task, liza }) => {
        await add('honest', 'granted', 'ungranted');
        await expect(3, 'run');
        assert.deepEqual(await statuses(), {
          honest: 'MERGED',
          granted: 'MERGED',
          ungranted: 'BLOCKED',
        });
        const { prompt } = runs('reviewer').find(({ task }) => task === 'honest');
        assert.match(prompt, /1\. tampering, test\/sum\.test\.js: .*\n.*The task says so/);
        const red = (await task('honest')).receipts.find(({ gate }) => gate === 'tdd');
        assert.deepEqual([red.outcome, red.run, red.exit_code], ['passed', 'npm test', 1]);
        assert.match(
          (await liza('explain', 'granted')).stdout,
          /Declared:[^]*Reason: A refactoring/,
        );
      },
    ));

  it('want an extension for a file out of scope, and take a huge file out of history', () =>
    scenario(
      {
        config: { gates: { max_file_mb: 0.01 } },
        doer: `mkdir -p src; echo 1 > src/$LIZA_TASK.js; case $LIZA_TASK$LIZA_ITERATION in
          stray1) echo 1 > other.js; submit ;;
          stray2) submit --scope-extensions '[{"file":"other.js","justification":"It is needed"}]' ;;
          heavy1) head -c 20000 /dev/zero > dump; git add .; git commit -qm Dump; rm dump; submit ;;
          *) submit ;; esac`,
      },
      async ({ add, ok, runs, repo }) => {
        await add({ id: 'stray', scope: 'src/' }, 'heavy');
        await ok('run');
        const last = (id, role) => runs(role).findLast(({ task }) => task === id).prompt;
        assert.match(last('stray', 'doer'), /scope, other\.js: It is outside/);
        assert.match(last('stray', 'reviewer'), /other\.js: It is needed/);
        assert.match(last('heavy', 'doer'), /junk, dump: .*over the limit/);
        assert.doesNotMatch(await repo.git('rev-list', '--objects', 'integration'), /dump/);
        assert.equal(await repo.read('integration', 'src/heavy.js'), '1\n');
      },
    ));

  it('keep a secret out of commits, logs, exports, prompts and workflow history', () => {
    const secrets = [noise(32), githubToken()];
    const leak =
      'printf %.10s "$MY_API_KEY"; sleep 0.1; printf "%s\\n" "${MY_API_KEY#??????????}"; cat "$MARKS/../token"';
    return scenario(
      {
        env: { MY_API_KEY: secrets[0] },
        config: { checks: [{ name: 'test', run: `${leak}; ! grep -s 2 a.txt` }] },
        doer: `said=$(${leak}); ${leak}; echo "$said" >&2; echo $LIZA_ITERATION > a.txt
          if [ $LIZA_ITERATION = 1 ]; then echo "$said" > key.txt; git add .; git commit -qm "$said"; rm key.txt; fi
          submit --risks "$said"`,
        reviewer: `if [ $LIZA_ITERATION = 3 ]; then reject "$(${leak})"; else approve; fi`,
      },
      async ({ repo, ok, liza, runs, folder, lizaHome, env }) => {
        await repo.write({ '../token': secrets[1] });
        const run = await liza('run', `Use ${secrets.join(' and ')}`, '--verbose');
        assert.equal(run.exitCode, 0, run.all);
        const [{ id, iteration }] = await ok('get', 'tasks');
        assert.equal(iteration, 4);
        assert.match(runs('doer')[1].prompt, /secrets, key\.txt/);

        const { address, project } = await ok('up');
        const show = [
          'workflow',
          'show',
          '--address',
          address,
          '--detailed',
          '-w',
          `${project}/task/${id}`,
        ];
        const history = await execa(env.LIZA_TEMPORAL_BIN, show, {
          env,
          extendEnv: false,
          cwd: folder,
        });
        const filesIn = (path) =>
          readdirSync(path, { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
        const places = {
          terminal: [run.all, (await liza('logs', id)).stdout],
          prompts: runs().map(({ prompt }) => prompt),
          // The temporal CLI shows a signed payload in base64.
          history: [history.stdout.replace(/(?<=\.data: )\S+/g, (data) => atob(data))],
          commits: [await repo.git('log', '--all', '-p', '--notes=liza')],
          files: [lizaHome, join(repo.root, '.liza'), join(repo.root, '.git/liza')].flatMap(
            filesIn,
          ),
        };
        for (const [place, texts] of Object.entries(places)) {
          const text = texts.join('\n');
          assert.ok(text.includes('[redacted]'), `${place} would have held them`);
          assert.ok(
            secrets.every((secret) => !text.includes(secret)),
            `${place} holds a secret`,
          );
        }
      },
    );
  });
});
