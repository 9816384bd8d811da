// What Liza needs of every agent CLI, as one table.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shellWord } from '#dist/domain/engine/text.js';
import { openBench } from './cli-bench.js';
import { COMMIT, eventually, REVIEWER } from '../jobs.js';
import { TOKENS_PER_ANSWER } from './model-apis.js';
import { FAILURE_KINDS, FALSE_ALARMS, KIND_WITH_RESET } from './model-errors.js';
import { refusing, RESET_S } from './model-errors.js';
import { processesOf } from '../processes.js';
import { runs } from './provider-harness.js';
import { keepRecording } from '../recordings.js';

const SUBMIT = 'liza submit-for-review "$LIZA_TASK"';
const UNKNOWN_ID = '3f0e5a52-7c1d-4b6e-9a44-0d2b8c6e1f77';
const OPENCODE_LIKE = { opencode: 'scripted/chosen', kilo: 'scripted/chosen' };
const MODELS = { ...OPENCODE_LIKE, copilot: 'gpt-5.5' };
const SUBSCRIBER = { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy' };

// A failure of the model is no stop, and the stop guard must not make the CLI try again.
const MUST_CLOSE = { mustClose: true };

const textIn = (file) => readFile(file, 'utf8').catch(() => '');

/** What a failed assertion should show of a run. */
async function told({ ending, failure, files }) {
  const [stdout, stderr] = await Promise.all([files.stdout, files.stderr].map(textIn));
  return `${JSON.stringify({ ending, failure })}\n${stdout.slice(-1500)}\n${stderr.slice(-1500)}`;
}

function assertUsed({ usage }, answers) {
  const { input, cached, output } = TOKENS_PER_ANSWER;
  assert.deepEqual(
    [usage.inputTokens, usage.cachedTokens, usage.outputTokens],
    [input, cached, output].map((each) => each * answers),
  );
}

async function doesAndResumes({ provider, run, cwd, model }) {
  const work = `echo done > sum.txt; printf '%s\\n' ${shellWord(FALSE_ALARMS)} | tee /dev/stderr; false`;
  const first = await run(({ step }) =>
    step < 2 ? { shell: [work, SUBMIT][step] } : { text: FALSE_ALARMS },
  );
  await keepRecording(provider, 'success', first);
  assert.equal(first.closing?.command, 'submit-for-review', await told(first));
  assert.equal(await textIn(join(cwd, 'sum.txt')), 'done\n');
  assert.deepEqual([first.ending, first.failure], [{ type: 'exited', code: 0 }, undefined]);
  assert.deepEqual([first.lastWords, first.toolCalls], [FALSE_ALARMS, 2]);
  assertUsed(first, 3);

  const { sessionId, usage: earlier } = first;
  const second = await run(runs(SUBMIT), { prompt: 'Rejected.', sessionId, earlier });
  assert.equal(second.closing?.command, 'submit-for-review', await told(second));
  assert.equal(second.sessionId, sessionId);
  assert.deepEqual(second.requests[0].prompts, ['Do the task.', 'Rejected.']);
  assertUsed(second, 2);
  assert.deepEqual(model.refused, []);
}

async function reviews({ provider, run }) {
  const model = MODELS[provider.name] ?? 'chosen';
  const effort = provider.efforts && 'high';
  const verdict = `liza submit-verdict sum REJECTED --reason 'No test' --review-commit ${COMMIT}`;
  const review = await run(runs(verdict), { caller: REVIEWER, model, effort, isSandboxed: true });
  assert.equal(review.closing?.verdict, 'REJECTED', await told(review));
  const [{ body, path }] = review.requests;
  assert.ok((body.model ?? path).includes(model.split('/').at(-1)), body.model ?? path);
  if (effort) assert.match(JSON.stringify(body), /effort":"high"/);
}

async function takesLongText({ run, cwd }) {
  await writeFile(join(cwd, 'private.txt'), 'canary-4711');
  const prompt = `/help on @private.txt \n${'größe 🙂 "$(x)" \\ \n'.repeat(15_000)}end`;
  assert.ok(Buffer.byteLength(prompt) > 300_000);
  const long = await run(runs(), { prompt });
  assert.equal(long.requests.length, 1, await told(long));
  const [{ prompt: received, body }] = long.requests;
  assert.ok(received.replace('\\@', '@').trimEnd().endsWith(prompt), received.slice(0, 300));
  assert.ok(!JSON.stringify(body).includes('canary-4711'));
}

async function isCancelled({ run, cwd, root }) {
  const file = join(cwd, 'ticks');
  const tick = "trap '' TERM INT HUP; while :; do echo >> ticks; sleep 0.1; done";
  const cancelled = await run(({ stop }) => {
    void eventually(() => textIn(file)).then(stop);
    return { shell: `sh -c ${shellWord(tick)} & wait` };
  });
  assert.deepEqual(cancelled.ending, { type: 'stopped' }, await told(cancelled));
  const written = await textIn(file);
  await sleep(500);
  assert.equal(await textIn(file), written);
  await eventually(async () => (await processesOf(`BENCH=${root}`)).length === 0);
}

async function isHeldToItsTokens({ provider, run }) {
  const allowance = { tokens: 2 * (TOKENS_PER_ANSWER.input + TOKENS_PER_ANSWER.output) };
  // Qwen refuses at once a command that begins with sleep, and its answers would then race the stop.
  const commands = Array.from({ length: 4 }, (_, step) => `echo ${step}; sleep 2`);
  const held = await run(runs(...commands), { allowance });
  assert.deepEqual(held.ending, { type: 'spent', measure: 'tokens' }, await told(held));
  assert.ok(held.requests.length <= 4, `${held.requests.length} answers`);
  assert.ok(held.sessionId, 'it can be resumed');
  if (!provider.sessionLog) return;

  // The log holds the first run's answers too, which must not end the second.
  const { sessionId, usage: earlier } = held;
  assertUsed(held, held.requests.length);
  const more = { tokens: 2 * allowance.tokens };
  const again = await run(runs('sleep 1', 'true'), { allowance: more, sessionId, earlier });
  assert.deepEqual(again.ending, { type: 'exited', code: 0 }, await told(again));
  assertUsed(again, 3);
}

const failsWith =
  (kind) =>
  async ({ provider, run }) => {
    const inherited = provider.name === 'claude' && kind === 'quota' ? SUBSCRIBER : {};
    const began = Date.now();
    const failed = await run(refusing(kind, provider.name), { inherited, guards: MUST_CLOSE });
    await keepRecording(provider, kind, failed);
    assert.equal(failed.failure?.kind, kind, await told(failed));
    assert.notEqual(failed.ending.type, 'deadline');
    if (KIND_WITH_RESET[failed.requests[0].api] !== kind) return;
    const from = Date.parse(failed.failure.resetsAt) - RESET_S * 1000;
    assert.ok(from > began - 1000 && from <= Date.now() + 60_000, await told(failed));
  };

async function hasForgotten({ provider, run }) {
  const sessionId = provider.name in OPENCODE_LIKE ? 'ses_d525aec67ffefcuN557dMTqndM' : UNKNOWN_ID;
  const lost = await run(runs(), { sessionId });
  await keepRecording(provider, 'unknown_session', lost);
  assert.equal(lost.failure?.kind, 'unknown_session', await told(lost));
  assert.deepEqual(lost.requests, []);
}

async function stopsAtItsCap({ provider, run }) {
  const capUsd = provider.name === 'claude' ? 0.002 : 0.3;
  const endless = () => ({ shell: 'true', credits: 40 });
  const first = await run(endless, { capUsd });
  await keepRecording(provider, 'budget', first);
  const { sessionId, usage: earlier } = first;
  const again = await run(endless, { capUsd, sessionId, earlier, earlierUsd: earlier.costUsd });
  for (const capped of [first, again]) {
    assert.equal(capped.failure?.kind, 'budget', await told(capped));
    const { costUsd } = capped.usage;
    const answerUsd = costUsd / capped.requests.length;
    assert.ok(costUsd >= capUsd && costUsd - answerUsd < capUsd, `${costUsd} by ${answerUsd}`);
  }
}

const CHILD_WORK = 'Child work';
const collaborate = (name, input) => ({ use: { namespace: 'collaboration', name, input } });

/** By CLI, a model that has one subagent do some work. */
const DELEGATING = {
  codex({ step, prompt }) {
    const spawn = { task_name: 'child', message: CHILD_WORK, fork_turns: 'none' };
    const steps = [collaborate('spawn_agent', spawn), collaborate('wait_agent', {})];
    return (prompt === 'Do the task.' && steps[step]) || { text: 'Done.' };
  },
  gemini({ step, prompt }) {
    const invoke = {
      name: 'invoke_agent',
      input: { agent_name: 'generalist', prompt: CHILD_WORK },
    };
    if (prompt.includes(CHILD_WORK))
      return { use: { name: 'complete_task', input: { result: { response: 'Done.' } } } };
    return step ? { text: 'Done.' } : { use: invoke };
  },
};

export const subagentCase = (name) =>
  DELEGATING[name] && {
    async "counts its subagents' answers"({ run }) {
      const ran = await run(DELEGATING[name]);
      assert.ok(
        ran.requests.some(({ prompt }) => prompt !== 'Do the task.'),
        await told(ran),
      );
      assertUsed(ran, ran.requests.length);
    },
  };

/** For the CLIs that take a cap. */
export const CAP_CASE = { 'stops within one answer of its cap, also when resumed': stopsAtItsCap };

export const FIRST_CASE = {
  'does a task amid false alarms, and resumes when rejected': doesAndResumes,
};

export const ALL_CASES = {
  ...FIRST_CASE,
  'reviews on a chosen model and effort': reviews,
  'takes 300 KB of text whole, and acts on no /command or @path': takesLongText,
  'leaves no process when cancelled, and writes nothing afterwards': isCancelled,
  'is stopped at its allowance': isHeldToItsTokens,
  ...Object.fromEntries(FAILURE_KINDS.map((kind) => [`fails with ${kind}`, failsWith(kind)])),
  'fails with unknown_session': hasForgotten,
};

/** Call in a `describe`. */
export function conform(provider, cases) {
  let bench;
  before(async () => (bench = await openBench(provider)));
  after(() => bench.close());
  for (const [title, check] of Object.entries(cases)) {
    it(title, () => check(bench)).timeout(600_000);
  }
}
