// The message of a task's commit. The agent's command and the worker must come to the same one.

const PROVISIONAL = /^(fixup!|squash!|amend!|wip\b|Keep work before a merge|Save unfinished work)/i;
const SAYS_MOST = /^(feat|fix|perf)(\(.*\))?!?: /;

/** The arguments of the git command whose output `messageAmong` takes. */
export const logOfWork = (tip: string, ...bases: string[]): string[] => [
  ...['log', '--first-parent', '--no-merges', '--reverse', '-z', '--format=%B'],
  ...[tip, '--not', ...bases, '--'],
];

/** Of a doer's own commits, the one that stands for them all. */
export function messageAmong(log: string): string | undefined {
  const messages = log
    .split('\0')
    .map((message) => message.trim())
    .filter((message) => message && !PROVISIONAL.test(message));
  return messages.find((message) => SAYS_MOST.test(message)) ?? messages[0];
}

/** For work of which its doer has said nothing that could be a subject. */
export const plainMessage = (task: string): string => `Work on ${task}`;

export const subjectOf = (message: string): string => message.trim().split('\n', 1).join();
