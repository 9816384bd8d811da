import { clipped, commandList, joined, paragraphs } from '../../../domain/prompt-text.js';
import { operationsOn } from '../../../domain/requests/operations.js';
import { outputOf } from '../../../domain/engine/role-pair.js';
import { handoffsLeft } from '../../../domain/engine/task/handoff.js';
import type { Conversation } from '../../../domain/engine/task/run.js';
import type { Note, Nudge } from '../../../domain/engine/task/task.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { heldTo } from '../../../adapters/project/checks-in-force.js';
import type { Step } from '../../../adapters/runs/step.js';
import { orchestrationPrompt } from './orchestrator.js';
import { memoryFor } from './memory.js';
import { outputRules, outputText } from './output.js';
import { noteText, passage } from './prompt.js';
import { roleText } from './role.js';
import { peoplesNotes, rangeText, surroundingsOf } from './surroundings.js';
import { specOf, taskText } from './task.js';

const NOTES_FOR_A_NEWCOMER = 3;
const CHECKS_BYTES = 800;

function proofOf({ task, settings: { checks, config } }: Step): string {
  const output = outputOf(task.pair);
  if (output === 'findings') return passage('proof-by-findings');
  const isDocument = task.type !== 'coding' && task.pair.routes;
  if (output || isDocument) return passage('proof-by-reading');
  return paragraphs([
    (task.type === 'coding' || config.gates.pairs[task.pair.name]?.tdd === 'required') &&
      passage('proof-by-tests'),
    checks.length
      ? passage('checks-to-run', { text: clipped(commandList(checks), CHECKS_BYTES) })
      : passage('no-checks'),
  ]);
}

/** Hand-offs are counted apart, so that they cannot push out the rejection being worked on. */
function notesForNewcomer(notes: Note[]): Note[] {
  const latest = (isWanted: (note: Note) => boolean): Note[] =>
    notes.filter(isWanted).slice(-NOTES_FOR_A_NEWCOMER);
  const kept = [
    ...latest(({ kind }) => kind === 'handoff'),
    ...latest(({ kind }) => kind !== 'handoff'),
  ];
  return notes.filter((note) => note.kind === 'guidance' || kept.includes(note));
}

/** A resumed conversation is told only what is new. */
export async function doerPrompt(
  step: Step,
  nudge?: Nudge,
  conversation?: Conversation,
): Promise<string> {
  const { project, task, settings, inquiry } = step;
  if (inquiry) return inquiry;
  const pipelineState = new Ledger(project).pipelineState();
  if (task.agenda) return orchestrationPrompt(step, pipelineState, task.agenda);

  const { id, notes, pair } = task;
  const prodding = nudge && passage(nudge);
  if (conversation) {
    const news = notes.slice(conversation.heard);
    return joined([
      ...news.map((note) => noteText(step, note)),
      news.some(({ kind }) => kind === 'spec-changed') && (await specOf(step)),
      ...peoplesNotes(step, pipelineState, 'doer'),
      prodding,
      passage('doer-closing', { id }),
    ]);
  }

  const operations = operationsOn(task, 'doer', settings.config.maxForkDepth).filter(
    (operation) =>
      (operation !== 'set-task-output' || outputOf(pair)) &&
      (operation !== 'handoff' || handoffsLeft(task, settings.config.handoff.max)),
  );
  const memory = await memoryFor(step, 'doer');
  const proof = proofOf(task.baseCommit ? await heldTo(step, task.baseCommit) : step);
  return joined([
    roleText(step, pair.doer, { frame: 'doer', operations, proof }),
    outputRules(step),
    memory.standing,
    ...surroundingsOf(step, pipelineState),
    await taskText(step),
    memory.forTask,
    task.forkOf?.sharesContext && passage('forked', { text: task.forkOf.id }),
    rangeText(step, pipelineState),
    (task.iteration > 1 || nudge) && passage('earlier-work'),
    task.output && passage('earlier-output', { text: outputText(step) }),
    ...notesForNewcomer(notes).map((note) => noteText(step, note)),
    ...peoplesNotes(step, pipelineState),
    prodding,
  ]);
}
