import { findWorktree, withSite } from '../../../adapters/git/worktree-registry.js';
import { heldTo } from '../../../adapters/project/checks-in-force.js';
import { readClaim, treeOf } from '../../../adapters/project/claims.js';
import type { Step } from '../../../adapters/runs/step.js';
import { doerReportOf } from '../../../adapters/store/findings.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { worktreeOf } from '../../../adapters/store/work-folder.js';
import { pageServersAt } from '../../../adapters/toolchain/page-servers.js';
import { leftOutRule } from '../../../adapters/worktrees/staging.js';
import { outputOf } from '../../../domain/engine/role-pair.js';
import { handoffsLeft } from '../../../domain/engine/task/handoff.js';
import type { Conversation } from '../../../domain/engine/task/run.js';
import type { Assignment, Note, Nudge } from '../../../domain/engine/task/task.js';
import { bullets, clipped, commandList, joined, paragraphs } from '../../../domain/prompt-text.js';
import { operationsOn } from '../../../domain/requests/operations.js';
import { memoryFor } from './memory.js';
import { orchestrationPrompt } from './orchestrator.js';
import { outputRules, outputText } from './output.js';
import { noteText, openNotesOf, passage } from './prompt.js';
import { roleText } from './role.js';
import { peoplesNotes, rangeText, surroundingsOf } from './surroundings.js';
import { instructionsOf, specOf, taskText, attachmentsOf } from './task.js';

const MOST_HANDOFFS = 3;
const MOST_OTHERS = 3;
const CHECKS_BYTES = 800;
const DOUBTS_BYTES = 1500;
const SET_UP_BYTES = 400;

function proofOf({ task, settings: { checks, setup, config } }: Step): string {
  const output = outputOf(task.pair);
  const text = clipped(commandList(checks), CHECKS_BYTES);
  if (output === 'findings')
    return paragraphs([
      passage('proof-by-findings'),
      checks.length > 0 && passage('checks-of-project', { text: clipped(text, CHECKS_BYTES / 2) }),
    ]);
  const isDocument = task.type !== 'coding' && task.pair.routes;
  if (output || isDocument) return passage('proof-by-reading');
  return paragraphs([
    (task.type === 'coding' || config.gates.pairs[task.pair.name]?.tdd === 'required') &&
      passage('proof-by-tests'),
    checks.length ? passage('checks-to-run', { text }) : passage('no-checks'),
    setup.length > 0 && passage('set-up', { text: clipped(commandList(setup), SET_UP_BYTES) }),
  ]);
}

async function servesPages({ git, task, settings: { config } }: Step): Promise<boolean> {
  const wanted = config.gates.pairs[task.pair.name]?.screenshots ?? config.gates.screenshots;
  if (task.type !== 'coding' || wanted === 'off' || !task.baseCommit) return false;
  return Boolean(await pageServersAt(git, task.baseCommit, config));
}

/** A later submission has dealt with all that stopped an earlier one, but for its review. */
function notesForNewcomer(task: Assignment): Note[] {
  const open = openNotesOf(task);
  const ofKind = (...kinds: Note['kind'][]): Note[] =>
    open.filter(({ kind }) => kinds.includes(kind));
  const kept = [
    ...ofKind('handoff').slice(-MOST_HANDOFFS),
    ...ofKind('review').slice(-1),
    ...ofKind('review', 'checks', 'acceptance', 'refused', 'conflict', 'merged-checks').slice(-1),
    ...ofKind(
      'ci',
      'pull-review',
      'branch-moved',
      'spec-changed',
      'subtasks-ended',
      'edited',
      'waited',
    ).slice(-MOST_OTHERS),
    open.findLast(({ kind }) => kind !== 'guidance'),
  ];
  return task.notes.filter((note) => note.kind === 'guidance' || kept.includes(note));
}

async function hasEarlierWork({ git, project, task }: Step): Promise<boolean> {
  const worktree = await withSite(git, worktreeOf(project, task.id), findWorktree);
  if (!worktree || !task.baseCommit) return false;
  const [changed, untracked, claim] = await Promise.all([
    worktree.git.lookUp(['diff', '--name-only', task.baseCommit, '--']),
    worktree.git.list(['ls-files', '-z', '--others', '--exclude-standard', '--directory']),
    readClaim(project, task.id),
  ]);
  const { covers } = leftOutRule(treeOf(project, task.id, claim), worktree.path, []);
  return Boolean(changed) || !untracked.every(covers);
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
  const { doubts = [] } = doerReportOf(project, task);
  const unheard =
    doubts.length > 0 && passage('unheard-doubts', { text: bullets(doubts, DOUBTS_BYTES) });
  if (conversation) {
    const news = notes.slice(conversation.heard);
    return joined([
      ...news.map((note) => noteText(step, note)),
      news.some(({ kind }) => kind === 'spec-changed') && (await specOf(step)),
      news.some(({ kind }) => kind === 'edited')
        ? await taskText(step)
        : news.some(({ kind }) => kind === 'guidance') && (await attachmentsOf(step)),
      ...peoplesNotes(step, pipelineState, 'doer'),
      unheard,
      prodding,
      passage('doer-closing', { id }),
    ]);
  }

  const operations = operationsOn(task, 'doer', settings.config.maxForkDepth)
    .filter(
      (operation) =>
        (operation !== 'set-task-output' || outputOf(pair)) &&
        (operation !== 'declare' || outputOf(pair) !== 'findings') &&
        (operation !== 'handoff' || handoffsLeft(task, settings.config.handoff.max)),
    )
    .map((operation) =>
      operation === 'submit-for-review' && outputOf(pair) === 'findings'
        ? 'submit-findings'
        : operation,
    );
  const memory = await memoryFor(step, 'doer');
  const proof = proofOf(task.baseCommit ? await heldTo(step, task.baseCommit) : step);
  return joined([
    roleText(step, pair.doer, { frame: 'doer', operations, proof }),
    outputRules(step),
    (await servesPages(step)) && passage('routes'),
    memory.standing,
    await instructionsOf(step),
    ...(await surroundingsOf(step, pipelineState)),
    await taskText(step),
    memory.forTask,
    task.forkOf?.sharesContext && passage('forked', { text: task.forkOf.id }),
    rangeText(step, pipelineState),
    (task.iteration > 1 || nudge) && (await hasEarlierWork(step)) && passage('earlier-work'),
    task.output && passage('earlier-output', { text: outputText(step) }),
    ...notesForNewcomer(task).map((note) => noteText(step, note)),
    ...peoplesNotes(step, pipelineState),
    unheard,
    prodding,
  ]);
}
