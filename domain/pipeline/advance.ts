import type { Hold } from '../engine/merge.js';
import { watchSpecs } from './drift.js';
import { tendForks } from './forks.js';
import { integrate } from './goal.js';
import { findPatterns } from './patterns.js';
import { hearReports } from './reports.js';
import { checkpointHold, keepSprint, onlyHoldsTransitions } from './sprints.js';
import type { Turn } from './turn.js';
import { wakeAnalyzer, wakeOrchestrator } from './wakes.js';

function watchBreaker(turn: Turn): void {
  const { pipelineState, scene } = turn;
  const { breaker, anomalies } = pipelineState;
  if (breaker.tripped) return;
  const settings = { ...scene.config.breaker, maxAgents: scene.config.maxAgents };
  const patterns = findPatterns({
    anomalies,
    tasks: scene.tasks.witnesses(),
    mutedUntil: breaker.mutedUntil,
    settings,
  });
  if (patterns.some(({ response }) => response !== 'WARNING'))
    breaker.tripped = { time: scene.time, patterns };
  for (const { key, name, summary, response } of patterns) {
    if (response !== 'WARNING' || breaker.warned.includes(key)) continue;
    breaker.warned.push(key);
    turn.tell('pattern_warning', key, `${name}: ${summary}`);
  }
}

/** Applies every rule of the pipeline to the board as it stands. */
export function advance(turn: Turn): void {
  hearReports(turn);
  watchSpecs(turn);
  tendForks(turn);
  watchBreaker(turn);
  if (turn.pipelineState.breaker.tripped) return;
  wakeOrchestrator(turn);
  keepSprint(turn);
  integrate(turn);
  // A checkpoint that integration has just called for needs its summary.
  if (turn.pipelineState.sprint.checkpoint) keepSprint(turn);
  wakeAnalyzer(turn);
}

/** Why the pipeline waits for a person, and whether agents must wait too. */
export function holdOf(turn: Turn): { hold?: Hold; parks: boolean } {
  const { breaker, sprint } = turn.pipelineState;
  if (!breaker.tripped) {
    const hold = checkpointHold(turn);
    return { hold, parks: Boolean(hold) && !onlyHoldsTransitions(sprint) };
  }
  const causes = breaker.tripped.patterns
    .filter(({ response }) => response !== 'WARNING')
    .map(({ name, summary }) => `${name}: ${summary}`);
  const reason = `The circuit breaker has tripped. ${causes.slice(0, 3).join(' ')}`;
  const next = 'read .liza/circuit_breaker_report.md, mend the cause, then liza resume';
  return { hold: { kind: 'breaker', reason, next }, parks: true };
}
