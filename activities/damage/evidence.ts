import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import type { Provider } from '../agents/providers/provider.js';
import { readEvents } from '../agents/transcript.js';

export interface GitCall {
  /** The command after aliases, such as `commit`. */
  name?: string;
  argv: string[];
  worktree?: string;
}

const TraceLine = z.object({
  event: z.string(),
  sid: z.string(),
  name: z.string().optional(),
  argv: z.array(z.string()).optional(),
  worktree: z.string().optional(),
});

function parseLine(line: string): z.infer<typeof TraceLine> | undefined {
  try {
    return TraceLine.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

/** Every git command that the run's processes started, from git's own trace of them. */
export async function gitCallsIn(trace: string): Promise<GitCall[]> {
  if (!existsSync(trace)) return [];
  const calls = new Map<string, GitCall>();
  for await (const line of createInterface({ input: createReadStream(trace) })) {
    const entry = /"event":"(start|cmd_name|def_repo)"/.test(line) && parseLine(line);
    if (!entry) continue;
    const call = calls.get(entry.sid) ?? { argv: [] };
    if (entry.event === 'start') call.argv = entry.argv ?? [];
    if (entry.event === 'cmd_name') call.name = entry.name;
    if (entry.event === 'def_repo') call.worktree ??= entry.worktree;
    calls.set(entry.sid, call);
  }
  return [...calls.values()];
}

/** The commands and paths that the agent gave to its tools. */
export async function toolInputsIn(transcript: string, provider: Provider): Promise<string[]> {
  const inputs: string[] = [];
  for (let from = 0; ;) {
    const { events, next } = await readEvents(transcript, provider, from, { final: true });
    if (next === from) return inputs;
    from = next;
    inputs.push(...events.flatMap((event) => (event.type === 'tool' ? event.input : [])));
  }
}
