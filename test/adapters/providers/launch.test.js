import assert from 'node:assert/strict';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { claude } from '#dist/adapters/providers/claude.js';
import { codex } from '#dist/adapters/providers/codex.js';
import { sumUsage } from '#dist/domain/engine/budget/usage.js';
import { itLeavesMcpOff } from '#support/agents/mcp-case.js';
import { TOKENS_PER_ANSWER } from '#support/agents/model-apis.js';
import { runs, withHarness } from '#support/agents/provider-harness.js';

const tokensOf = ({ inputTokens, cachedTokens, outputTokens }) => ({
  input: inputTokens,
  cached: cachedTokens,
  output: outputTokens,
});
const answers = (count) =>
  Object.fromEntries(Object.entries(TOKENS_PER_ANSWER).map(([key, each]) => [key, each * count]));
const assertSameCost = (actual, expected) =>
  assert.equal(actual.costUsd.toFixed(9), expected.costUsd.toFixed(9));

for (const provider of [claude, codex]) {
  describe(`the real ${provider.name}`, () => {
    const harness = (options, use) => withHarness(provider, options, use);

    it('commits and reports as a doer, then resumes with a new mailbox and its own usage', () => {
      const commit = 'cat >> sum.js <<"END"\n# $(text)\nEND\ngit add . && git commit -qm Sum';
      return harness(
        { respond: runs(commit, 'liza submit') },
        async ({ run, model, repository }) => {
          const first = await run();
          assert.equal(await first.mail(), 'sum submit\n');
          assert.equal(await repository.read('work', 'sum.js'), '# $(text)\n');
          assert.deepEqual([first.failure, first.lastWords], [undefined, 'Done.']);
          assert.deepEqual(first.events.at(-1), { type: 'finished' });
          assert.deepEqual(tokensOf(first.usage), answers(3));
          assert.equal(first.usage.costUsd > 0, provider === claude);
          assert.equal(first.usage.unpricedRuns, provider === claude ? 0 : 1);

          const { sessionId } = first;
          const second = await run({ prompt: 'Rework.', sessionId, earlier: first.usage });
          assert.equal(await second.mail(), 'sum submit\n');
          assert.equal(second.sessionId, sessionId);
          assert.deepEqual(model.requests.at(-1).prompts, ['Do the task.', 'Rework.']);
          assert.deepEqual(tokensOf(second.usage), answers(3));
          assertSameCost(second.usage, first.usage);
        },
      );
    });

    it('runs a suite that spawns and writes, and reports, as a reviewer on a chosen model', () => {
      const suite = `node -e "child_process.execSync('echo green > report')"`;
      return harness({ respond: runs(`${suite} && liza approve`) }, async ({ run, model, cwd }) => {
        const review = await run({ roleType: 'reviewer', writablePaths: [], model: 'my-model' });
        assert.equal(await readFile(join(cwd, 'report'), 'utf8'), 'green\n');
        assert.equal(await review.mail(), 'sum approve\n');
        assert.equal(model.requests[0].body.model, 'my-model');
      });
    });

    it("keeps the user's settings, and finds liza though they replace PATH", () =>
      harness({ respond: runs('liza "$MINE"') }, async ({ run, write, model }) => {
        for (const file of ['.profile', '.bashrc']) await write(file, 'export PATH=/bin\n');
        await write('.claude/settings.json', '{"env": {"PATH": "/bin", "MINE": "kept"}}');
        await write(
          '.codex/config.toml',
          '[shell_environment_policy]\ninherit = "core"\nset = { PATH = "/bin", MINE = "kept" }\n',
        );
        for (const file of ['.claude/CLAUDE.md', '.codex/AGENTS.md'])
          await write(file, 'Use tabs.');

        const { mail } = await run({ inherited: { SHELL: '/bin/bash' } });
        assert.equal(await mail(), 'sum kept\n');
        assert.match(JSON.stringify(model.requests[0].body), /Use tabs\./);
        assert.deepEqual(model.requests[0].prompts, ['Do the task.']);
      }));

    it('takes 300 KB of text whole, and acts on no /command or @path in it', () =>
      harness({ respond: runs() }, async ({ run, model, cwd }) => {
        await writeFile(join(cwd, 'private.txt'), 'canary-4711');
        const prompt = `/cost of @private.txt \n${'größe 🙂 "$(x)" \\ \n'.repeat(15_000)}end`;
        assert.ok(Buffer.byteLength(prompt) > 300_000);
        await run({ prompt });
        assert.equal(model.requests.length, 1);
        assert.ok(model.requests[0].prompt === prompt, 'the prompt was changed');
        assert.ok(!JSON.stringify(model.requests[0].body).includes('canary-4711'));
      }));

    it('resumes after kill -9 in mid-turn, and counts no answer twice', () => {
      let killAgent;
      const respond = (turn) => {
        if (turn.prompt === 'Be killed.' && turn.step === 1) killAgent();
        return runs('liza submit')(turn);
      };
      return harness({ respond }, async ({ run, kill, model }) => {
        killAgent = kill;
        const first = await run();
        const { sessionId } = first;
        const killed = await run({ prompt: 'Be killed.', sessionId, earlier: first.usage });
        assert.equal(killed.sessionId, sessionId);
        assert.equal(killed.failure, undefined);
        assert.equal(killed.usage.unpricedRuns, 1);

        const earlier = sumUsage([first.usage, killed.usage]);
        const last = await run({ prompt: 'Go on.', sessionId, earlier });
        assert.equal(await last.mail(), 'sum submit\n');
        assert.equal(model.requests.at(-1).prompts[0], 'Do the task.');
        assertSameCost(last.usage, first.usage);
        const { inputTokens } = sumUsage([earlier, last.usage]);
        assert.ok([answers(4).input, answers(5).input].includes(inputTokens), `${inputTokens}`);
      });
    });

    it('says when it no longer has a conversation', () =>
      harness({ respond: runs() }, async ({ run, model }) => {
        const lost = await run({ sessionId: '3f0e5a52-7c1d-4b6e-9a44-0d2b8c6e1f77' });
        assert.equal(lost.failure.kind, 'unknown_session');
        assert.equal(lost.sessionId, undefined);
        assert.deepEqual(model.requests, []);
      }));

    it('tells a refused key from a server that it cannot reach', () =>
      harness({ respond: () => ({ error: { status: 401 } }) }, async ({ run, model }) => {
        assert.equal((await run()).failure.kind, 'login');
        await model.close();
        assert.equal((await run()).failure.kind, 'network');
      }));

    it('has not failed when a retry succeeds', () => {
      const script = [{ error: { status: 500 } }, { text: 'Done.' }];
      return harness({ respond: () => script.shift(), retries: 1 }, async ({ run }) => {
        const { failure, events } = await run();
        assert.equal(failure, undefined);
        const texts = events.flatMap(({ text }) => text ?? []);
        assert.match(texts.join('\n'), /^(Retry|Reconnecting).*\nDone\.$/);
      });
    });
  });
}

describe("the user's MCP servers", () =>
  ['claude', 'codex', 'gemini', 'opencode'].forEach(itLeavesMcpOff));

describe('the real codex alone', () => {
  it('finds liza past a profile that replaces PATH, with no shell snapshot to put it back', () =>
    withHarness(codex, { respond: runs('liza submit') }, async ({ run, write, home }) => {
      await write('.profile', 'export PATH=/bin\n');
      const file = join(home, '.codex/config.toml');
      const config = await readFile(file, 'utf8');
      await writeFile(file, config.replace('[features]', '$&\nshell_snapshot = false'));
      assert.equal(await (await run()).mail(), 'sum submit\n');
    }));
});

describe('the real claude alone', () => {
  it('starts, and later resumes, inside a live claude session', () => {
    let startInner;
    const respond = async (turn) => {
      if (turn.prompt !== 'Be the outer one.') return runs('liza submit')(turn);
      if (turn.step === 1) await startInner();
      return runs(`node -p "JSON.stringify(process.env)" > outer.json`)(turn);
    };
    return withHarness(claude, { respond }, async ({ run, cwd, model }) => {
      let inner;
      startInner = async () => {
        const inherited = JSON.parse(await readFile(join(cwd, 'outer.json'), 'utf8'));
        assert.equal(inherited.CLAUDECODE, '1');
        const { sessionId } = await run({ inherited });
        inner = await run({ inherited, sessionId, prompt: 'Rework.' });
        assert.deepEqual(model.requests.at(-1).prompts, ['Do the task.', 'Rework.']);
      };
      const outer = await run({ prompt: 'Be the outer one.' });
      assert.equal(await inner.mail(), 'sum submit\n');
      assert.notEqual(inner.sessionId, outer.sessionId);
    });
  });

  for (const [kind, folder] of [
    ['short', 'wörk 🙂.tree'],
    ['long', 'deep/'.repeat(50)],
  ]) {
    it(`writes its log where logPaths says, for a ${kind} path`, () =>
      withHarness(claude, { respond: runs(), folder: `${folder}x` }, async ({ run, home }) => {
        const CLAUDE_CONFIG_DIR = join(home, 'elsewhere');
        const { request, sessionId } = await run({ inherited: { CLAUDE_CONFIG_DIR } });
        const saved = process.env;
        process.env = { CLAUDE_CONFIG_DIR };
        const [logs] = claude.logPaths(request);
        process.env = saved;
        assert.ok((await readdir(logs)).includes(`${sessionId}.jsonl`));
      }));
  }
});
