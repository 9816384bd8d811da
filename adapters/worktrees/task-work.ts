// All that Liza does in a task's worktree, from set-up to removal.
export { refuseJunk } from './junk.js';
export { noteCheckOutput, noteSetUp } from './keep-ignored.js';
export { retireWorktree } from './retire.js';
export type { TaskTree } from './staging.js';
export { commitWork } from './task-commit.js';
export { startMerge } from './task-merge.js';
export { copyUsersFiles, untrackedPaths } from './untracked.js';
