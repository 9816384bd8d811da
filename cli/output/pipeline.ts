import type { Ledger } from '../../adapters/store/ledger.js';
import { pipelineRows } from '../../domain/board/pipeline-rows.js';
import type { Row } from '../../domain/board/row.js';
import type { PipelineState } from '../../domain/pipeline/state.js';
import { openChanges } from '../../domain/pipeline/drift.js';
import { sprintReport } from '../../domain/pipeline/sprint-report.js';
import { count, headline, listSome } from '../../domain/engine/text.js';

/** The goal and the sprint, and what was found that nobody has decided on. */
export function pipelineLines(pipelineState: PipelineState): string[] {
  const { goal, sprint } = pipelineState;
  const found = pipelineState.discoveries.filter(({ disposition }) => !disposition).length;
  const changes = openChanges(pipelineState).map(({ id, ref, held, merged }) => {
    const lists = [
      held.length > 0 && `Held: ${listSome(held)}.`,
      merged.length > 0 && `Merged under its old text: ${listSome(merged)}.`,
    ];
    return `${ref} has changed. ${lists.filter(Boolean).join(' ')} → liza accept-spec-change ${id}`;
  });
  const during = goal?.status === 'IN_PROGRESS' ? `, sprint ${sprint.number}` : '';
  return [
    ...(goal ? [`Goal: ${headline(goal.description)} (${goal.status}${during})`] : []),
    ...changes,
    ...(found ? [`${count(found, 'finding')} that agents left for you → liza get discovered`] : []),
  ];
}

export function checkpointReport(ledger: Ledger): string {
  const { sprint, waiting } = ledger.pipelineState();
  const branch = ledger.record()?.limits.integrationBranch ?? 'integration';
  return sprint.checkpoint ? sprintReport(sprint, waiting, branch) : '';
}

export function pipelineResult(pipelineState: PipelineState): Row {
  const { goal, sprint, circuit_breaker, spec_changes } = pipelineRows(pipelineState);
  const transitions = pipelineState.waiting.map(({ task, transition, to, isShort }) => ({
    ...{ task, transition, to },
    join_met: !isShort,
  }));
  return { goal, sprint, circuit_breaker, spec_changes, pending_transitions: transitions };
}
