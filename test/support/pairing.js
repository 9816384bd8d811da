import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '#dist/adapters/system/places.js';
import { fencedIn, realCliEnvironment } from './real-clis.js';
import { scenario } from './scenario.js';
import { startScriptedModel } from './agents/scripted-model.js';

// Each CLI's own permissions are open, so that only Liza's hook can refuse. None bypasses hook trust.
const SESSIONS = {
  claude: ['--print', '--allowedTools=Bash'],
  codex: ['exec', '--sandbox=danger-full-access', '-'],
  gemini: ['--skip-trust', '--approval-mode=yolo'],
  opencode: ['run', '--title=Pairing'],
};

/** A scenario with the pinned `clis`, and `talk`, which holds one session whose model is `script`. */
export async function pairingScenario(clis, options, story) {
  let respond;
  const model = await startScriptedModel((turn) => respond(turn));
  try {
    await scenario({ config: null, ...options }, async (world) => {
      const { env, binDir } = await realCliEnvironment({ home: world.home, model, clis });
      Object.assign(world.env, env, fencedIn(model), { PATH: `${binDir}:${world.env.PATH}` });
      const answerWith = (script) => (respond = script);
      async function talk(cli, input, script, more = []) {
        answerWith(script);
        const before = model.requests.length;
        const session = { cwd: world.repo.root, env: world.env, extendEnv: false, input };
        await execa(join(binDir, cli), [...SESSIONS[cli], ...more], session);
        return model.requests.slice(before);
      }
      await story(world, { talk, answerWith, model });
    });
  } finally {
    await model.close();
  }
}

/** The contract and skills are in the first request, and a write passes only after the reading. */
export async function assertPairs(cli, { repo }, talk) {
  const file = join(repo.root, `${cli}.txt`);
  const write = { shell: `echo hello > ${cli}.txt` };
  const seen = [];
  const [first, , , last] = await talk(cli, 'Write hello.', ({ step, toolResults }) => {
    seen.push(existsSync(file));
    // It reads just what the refusal tells it to.
    if (step === 1) return { shell: toolResults[0].match(/^cat .*\.md'?/gm)?.join('; ') ?? 'true' };
    return step < 3 ? write : { text: 'Done.' };
  });
  assert.match(last.toolResults[0], /reading gate refused/);
  assert.match(last.toolResults[1], /lantern[^]*quartz[^]*juniper/);
  assert.deepEqual(seen, [false, false, false, true]);
  assertBriefed(first);
}

export function assertBriefed(first) {
  const sent = JSON.stringify(first.body);
  const lines = readFileSync(packagePath('contracts/CORE.md'), 'utf8').split('\n');
  for (const line of lines.filter((one) => !one.includes('{{home}}'))) {
    assert.ok(sent.includes(JSON.stringify(line).slice(1, -1)), line);
  }
  for (const skill of readdirSync(packagePath('contracts/skills'))) {
    assert.match(sent, new RegExp(`- ${skill}\\b|<name>${skill}<`), skill);
  }
}
