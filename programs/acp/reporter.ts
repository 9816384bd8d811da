import type {
  SessionNotification,
  ToolCallUpdate,
  ToolKind,
  Usage,
} from '@agentclientprotocol/sdk/unstable';
import { ToolInput } from '../../adapters/providers/formats/json-lines.js';
import type { AgentEvent } from '../../adapters/providers/provider.js';

type Call = ToolCallUpdate & { isTold?: true };

function inputOf({ rawInput, locations }: Call): string | undefined {
  const input = ToolInput.parse(rawInput);
  return input && input !== '{}' ? input : locations?.[0]?.path;
}

const outputOf = ({ content, rawOutput }: Call): string =>
  (content ?? [])
    .flatMap((part) =>
      part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
    )
    .join('\n') || (typeof rawOutput === 'string' ? rawOutput : (JSON.stringify(rawOutput) ?? ''));

/** Turns a session's updates into events. */
export class Reporter {
  /** Unset while a loaded session is replayed, which is no news. */
  #sessionId?: string;
  #model?: string;
  // Told whole, so that no secret is split between lines, where redaction would miss it.
  #words = '';
  readonly #calls = new Map<string, Call>();

  constructor(private readonly print: (event: AgentEvent) => void) {}

  begin(sessionId: string, model?: string): void {
    this.#sessionId = sessionId;
    this.#model = model;
  }

  flush(): void {
    if (this.#words.trim()) this.print({ type: 'text', text: this.#words });
    this.#words = '';
  }

  tell(event: AgentEvent): void {
    this.flush();
    this.print(event);
  }

  hear({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.#sessionId) return;
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.#words += update.content.text;
    } else if (
      update.sessionUpdate === 'tool_call' ||
      update.sessionUpdate === 'tool_call_update'
    ) {
      this.noteCall(update);
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      // Agents report 0 for a model whose price they lack.
      const costUsd = update.cost.amount;
      if (costUsd > 0) this.print({ type: 'usage', covers: 'conversation', costUsd });
    }
  }

  /** A call's fields arrive bit by bit, so it is told once it runs with a known input, or has ended. */
  noteCall(update: ToolCallUpdate): ToolKind | undefined {
    const given = Object.entries(update).filter(
      ([, value]) => value !== null && value !== undefined,
    );
    const { toolCallId } = update;
    const call: Call = { toolCallId, ...this.#calls.get(toolCallId), ...Object.fromEntries(given) };
    const isOver = call.status === 'completed' || call.status === 'failed';
    const input = inputOf(call) ?? (isOver ? (call.title ?? '') : undefined);
    if (!call.isTold && input !== undefined && (call.status ?? 'pending') !== 'pending') {
      call.isTold = true;
      const name = call.kind === 'execute' ? 'shell' : (call.kind ?? call.name ?? 'other');
      this.tell({ type: 'tool', name, input });
    }
    if (isOver) {
      this.#calls.delete(toolCallId);
      this.tell({ type: 'tool-result', output: outputOf(call), failed: call.status === 'failed' });
    } else {
      this.#calls.set(toolCallId, call);
    }
    return call.kind ?? undefined;
  }

  used(usage: Usage): void {
    const cachedTokens = usage.cachedReadTokens ?? 0;
    // Agents differ on whether input includes the cache, and output the thoughts. The total tells.
    const { totalTokens, inputTokens: input, outputTokens: output } = usage;
    const thoughts = Math.min(usage.thoughtTokens ?? 0, Math.max(0, totalTokens - input - output));
    const outputTokens = output + thoughts;
    const inputTokens = Math.max(0, Math.max(input, totalTokens - outputTokens) - cachedTokens);
    const tokens = { inputTokens, cachedTokens, outputTokens };
    this.tell({ type: 'usage', covers: 'turn', tokens, model: this.#model });
  }
}
