import type { Hold } from '../merge.js';
import type { PipelineControl } from './control.js';
import { Decision } from './decision.js';
import { integrate, planWhatIsWanted } from './goal.js';
import { checkpointHold, enterCheckpoint, keepSprint, onlyHoldsTransitions } from './sprint.js';

/** Applies every rule of goal, sprint and breaker to the board as it stands. */
export function advance(decision: Decision): void {
  const { control, facts, effects } = decision;
  const { time, patterns, askedCheckpoint } = facts;
  if (askedCheckpoint) {
    effects.push({ type: 'forget-asked-checkpoint' });
    if (!control.sprint.checkpoint)
      enterCheckpoint(decision, 'REQUESTED', { ...askedCheckpoint, byAgent: true });
  }
  if (patterns.some(({ response }) => response !== 'WARNING'))
    control.breaker.tripped ??= { time, patterns };
  if (control.breaker.tripped) return;
  planWhatIsWanted(decision);
  keepSprint(decision);
  integrate(decision);
  if (facts.isRunning && facts.isAnalyzerWanted) decision.plan('sprint-analysis');
}

/** Why the pipeline waits for a person, and whether agents must wait too. */
export function holdOf(control: PipelineControl): { hold?: Hold; parks: boolean } {
  const { breaker, sprint } = control;
  if (!breaker.tripped) {
    const hold = checkpointHold(control);
    return { hold, parks: Boolean(hold) && !onlyHoldsTransitions(sprint) };
  }
  const causes = breaker.tripped.patterns
    .filter(({ response }) => response !== 'WARNING')
    .map(({ name, summary }) => `${name}: ${summary}`);
  const reason = `The circuit breaker has tripped. ${causes.slice(0, 3).join(' ')}`;
  const next = 'read .liza/circuit_breaker_report.md, mend the cause, then liza resume';
  return { hold: { kind: 'breaker', reason, next }, parks: true };
}
