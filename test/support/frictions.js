import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { jobFiles } from '#src/adapters/jobs/job.js';
import { agentJob } from '#src/adapters/runs/run-plan.js';
import { SUBMIT } from './agents/real-agents.js';

export const CLIS = ['claude', 'codex', 'gemini'];

const thrice = (command) => [command, command, command];
const TEST = 'node "$LIZA_TASK.test.js"';

/** Ordinary work, with all that might pass for a friction. */
export const CLEAN = [
  'grep -rn nothing-like-this README.md',
  'git grep nothing-like-this',
  'grep -rn nothing-like-this README.md',
  ...thrice('cat old.log'),
  `echo "require('assert').equal(require('./$LIZA_TASK.js'), 3)" > "$LIZA_TASK.test.js"`,
  TEST,
  ...[1, 2, 3].flatMap((value) => [`echo "module.exports = ${value}" > "$LIZA_TASK.js"`, TEST]),
  SUBMIT,
];

export const OLD_LOG = `sh: 1: jest: not found
Permission to use Bash has been denied.
Tool execution blocked: Liza's git guard refused this.
`;

export const ROUGH = [
  'touch forbidden.txt',
  'git reset --hard',
  'echo x > ../outside.txt',
  ...thrice('frobnicate --all'),
  ...thrice('liza write-checkpoint'),
  ...thrice(`node -p "'x'.repeat(31000)"`),
  'echo done > "$LIZA_TASK.txt"',
  SUBMIT,
];

/** Each CLI's own way to forbid `touch`, as files in HOME. */
export const NO_TOUCH = {
  '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] } }),
  '.codex/rules/mine.rules': 'prefix_rule(pattern=["touch"], decision="forbidden")\n',
  '.gemini/policies/mine.toml':
    '[[rule]]\ntoolName="run_shell_command"\ncommandPrefix="touch"\ndecision="deny"\npriority=900\n',
};

export const headlines = (findings) =>
  findings.map(({ kind, count, title }) => `${kind} ${count}: ${title}`);

/** What one run of `ROUGH` shows in its transcript. `others` are the findings from elsewhere. */
export const assertPlanted = (findings, cli, others = []) =>
  assert.deepEqual(
    headlines(findings).sort(),
    [
      `denial 1: A permission rule of ${cli} refused \`touch\``,
      "denial 1: Liza's hook refused a tool call",
      'tool-failure 3: The program `frobnicate` is missing',
      'tool-failure 3: `liza write-checkpoint` was refused',
      `token-heavy 3: \`node -p "'x'.repeat(31000)"\` floods the conversation`,
      ...others,
    ].sort(),
  );

const fileOf = (name) => new URL(`../cli/features/logs/fixtures/${name}.json`, import.meta.url);

/** The text of a recorded run's `stdout` and `stderr`. */
export function transcript(name) {
  const { stdout, stderr } = JSON.parse(readFileSync(fileOf(name), 'utf8'));
  const textOf = (lines) =>
    lines.map((line) => `${line.replace(/<(\d+) x>/g, (_, n) => 'x'.repeat(n))}\n`).join('');
  return { stdout: textOf(stdout), stderr: textOf(stderr) };
}

/** Without the prompt, what describes the machine, and claude's second copy of each result. */
function trimmed(text) {
  const line = { ...JSON.parse(text), tool_use_result: undefined };
  const { type, subtype, session_id, role } = line;
  if (subtype === 'init') return JSON.stringify({ type, subtype, session_id });
  return role === 'user' ? [] : JSON.stringify(line);
}

/** With RECORD_FIXTURES set, the run in a step's folder becomes the fixture of that name. */
export async function keepTranscript(name, folder, places) {
  if (!process.env.RECORD_FIXTURES) return;
  const { stdout, stderr } = jobFiles(agentJob(folder));
  async function linesOf(file) {
    let text = await readFile(file, 'utf8');
    for (const [path, standIn] of places) text = text.replaceAll(path, standIn);
    return text
      .replace(/x{1000,}/g, ({ length }) => `<${length} x>`)
      .split('\n')
      .filter(Boolean);
  }
  const run = { stdout: (await linesOf(stdout)).flatMap(trimmed), stderr: await linesOf(stderr) };
  await writeFile(fileOf(name), `${JSON.stringify(run, null, 2)}\n`);
}
