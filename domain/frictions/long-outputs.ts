import type { FrictionSign } from './finding.js';
import { figure } from './measures.js';
import { commandOf, excerptOf, oneLine, type ToolCall } from './tool-call.js';

const LONG_CHARACTERS = 30_000;

export function longOutputIn(call: ToolCall): FrictionSign | undefined {
  // claude keeps a shell's long output from the model and the transcript, and gives its size.
  const setAside = /^<persisted-output>\nOutput too large \(([^)]+)\)/.exec(call.output)?.[1];
  if (call.output.length <= LONG_CHARACTERS && !setAside) return undefined;
  const command = commandOf(call);
  return {
    kind: 'token-heavy',
    key: `long ${oneLine(command, 300)}`,
    title: `\`${oneLine(command, 60)}\` floods the conversation`,
    excerpt: excerptOf(
      call,
      `It printed ${setAside ?? `${figure(call.output.length)} characters`}.`,
    ),
    remedy:
      'Name a quieter form in GUARDRAILS.md (a terse reporter, a range of lines, `| tail -50`). If it is a generated file, tell agents there not to read it.',
    least: { times: 3, tasks: 1 },
  };
}
