import { homedir } from 'node:os';
import type { Step } from '../../adapters/runs/step.js';
import { Ledger } from '../../adapters/store/ledger.js';
import { fullText, redacted } from '../../adapters/store/texts.js';
import { worktreeOf } from '../../adapters/store/work-folder.js';
import { logOfWork, messageAmong, plainMessage } from '../../domain/commit-message.js';
import { taskBranch } from '../../domain/engine/names.js';
import { headline } from '../../domain/engine/text.js';
import { decodeJson } from '../../domain/json.js';
import type { Checkpoint } from '../../domain/requests/agent-request.js';
import { inertLine } from '../../domain/tickets/rich-text.js';

const LONGEST_SUBJECT = 72;

/** The first sentence of the doer's plan, if that is short and in its own words. */
function intentOf({ project, task }: Step): string | undefined {
  const checkpoint = new Ledger(project)
    .task(task.id)
    ?.history.findLast((entry) => entry.checkpoint)?.checkpoint;
  const intent = checkpoint && decodeJson<Checkpoint>(fullText(project, checkpoint))?.intent;
  const sentence = intent?.split(/\.(?:\s|$)|\n/)[0]?.trim();
  const isFit = sentence && sentence.length <= LONGEST_SUBJECT && !/(^|\s)[~/]\S+\//.test(sentence);
  return isFit && !fullText(project, task.description).startsWith(sentence) ? sentence : undefined;
}

/**
 * What the doer gave with `--message`, else what its commits say, else its intent. The first one
 * stays, so that the words of a round of rework do not take its place. A person's last commit does.
 */
export async function commitMessageOf(step: Step, tip: string): Promise<string> {
  const { project, git, task } = step;
  const range = logOfWork(`refs/heads/${taskBranch(task.id)}`, tip, task.baseCommit ?? tip);
  const kept = task.message && fullText(project, task.message);
  const isPersons = task.phase.name === 'submitted' && task.phase.by !== undefined;
  const log = kept && !isPersons ? '' : ((await git.lookUp(range)) ?? '');
  const own = messageAmong(kept ? (log.split('\0').findLast(Boolean) ?? '') : log);
  const told =
    own ?? kept ?? (task.handIn ? headline(task.description, LONGEST_SUBJECT) : intentOf(step));
  const message = (await redacted(project, told ?? plainMessage(task.id)))
    .replaceAll(`${worktreeOf(project, task.id)}/`, '')
    .replaceAll(`${project.root}/`, '')
    .replaceAll(`${homedir()}/`, '~/');
  return task.delivery ? message.split('\n').map(inertLine).join('\n') : message;
}
