import { gistOf } from '../pipeline/patterns/gist.js';
import { denialIn } from './denials.js';
import type { RunFacts, Sighting, FrictionSign } from './finding.js';
import { longOutputIn } from './long-outputs.js';
import { commandOf, oneLine, type ToolCall } from './tool-call.js';
import { blindRetry, complaintOf, knownFaultIn, lastingFailure } from './tool-failures.js';

const MOST_KEPT = 100;
const BLIND_TRIES = 3;

export interface Lens {
  redact(text: string): string;
  hash(text: string): string;
}

/** Takes a run's tool calls one by one, and keeps only a bounded account of their troubles. */
export class CallWatch {
  private readonly sightings = new Map<string, Sighting>();
  /** By command: its last failure, unless it has passed since. */
  private readonly failing = new Map<string, FrictionSign>();
  private streak = { key: '', length: 0 };
  private toolCalls = 0;
  private largestOutput: RunFacts['largestOutput'];

  constructor(
    private readonly provider: string,
    private readonly lens: Lens,
  ) {}

  take(raw: ToolCall): void {
    this.toolCalls += 1;
    const characters = raw.output.length;
    if (characters > (this.largestOutput?.characters ?? 0)) {
      this.largestOutput = { command: oneLine(this.lens.redact(commandOf(raw)), 120), characters };
    }
    // Redacting is slow, and must come before any cut, which could hide a secret from it.
    const isTelling = raw.failed || knownFaultIn(raw) || longOutputIn(raw);
    const call = isTelling
      ? { ...raw, input: this.lens.redact(raw.input), output: this.lens.redact(raw.output) }
      : raw;
    const known = isTelling && (denialIn(call, this.provider) ?? knownFaultIn(call));
    for (const trouble of [known, longOutputIn(call)]) if (trouble) this.see(trouble);
    this.follow(call, known ? '' : complaintOf(call));
  }

  private follow(call: ToolCall, complaint: string): void {
    const command = this.lens.hash(commandOf(call));
    const key = complaint && this.lens.hash(`${command} ${gistOf(complaint)}`);
    this.streak = { key, length: key === this.streak.key ? this.streak.length + 1 : 1 };
    this.failing.delete(command);
    if (!key) return;
    const { length } = this.streak;
    if (length >= BLIND_TRIES) this.see(blindRetry(call, key), length > BLIND_TRIES ? 1 : length);
    else if (this.failing.size < MOST_KEPT) this.failing.set(command, lastingFailure(call, key));
  }

  private see(trouble: FrictionSign, times = 1): void {
    const before = this.sightings.get(trouble.key)?.times ?? 0;
    if (before || this.sightings.size < MOST_KEPT) {
      this.sightings.set(trouble.key, { ...trouble, times: before + times });
    }
  }

  facts(): Pick<RunFacts, 'toolCalls' | 'sightings' | 'largestOutput'> {
    const lasting = [...this.failing.values()].map((trouble) => ({ ...trouble, times: 1 }));
    const { toolCalls, largestOutput } = this;
    return { toolCalls, largestOutput, sightings: [...this.sightings.values(), ...lasting] };
  }
}
