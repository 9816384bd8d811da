// The user's settings are for the user's git. None may change what Liza reads, commits or saves.

// From 2.54 the config can name hooks too. One for pre-push is left on: no gate runs it in its
// place, and a push cannot be taken back. It runs in the sandbox.
const HOOK_EVENTS = ['reference-transaction', 'post-index-change', 'post-checkout'];

const SETTINGS = [
  // Nothing may veto a rescue, and no daemon may outlive the call.
  'core.hooksPath=/dev/null',
  ...HOOK_EVENTS.map((event) => `hook.${event}.enabled=false`),
  'core.safecrlf=false',
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
  // Tasks write refs side by side, and a reftable has one lock for them all.
  'core.filesRefLockTimeout=2000',
  'core.packedRefsTimeout=10000',
  'reftable.lockTimeout=10000',
  // What is found, recorded and merged.
  'core.ignoreStat=false',
  // Together with `feature.manyFiles`, git loses the entries of a split index.
  'core.splitIndex=false',
  'core.useReplaceRefs=false',
  'core.logAllRefUpdates=true',
  'submodule.recurse=false',
  // It would add an extension to the user's config, which older gits then refuse to open.
  'worktree.useRelativePaths=false',
  'grep.patternType=basic',
  'trailer.separators=:',
  'merge.renames=true',
  'merge.directoryRenames=conflict',
  'i18n.commitEncoding=UTF-8',
  // How it is printed.
  'i18n.logOutputEncoding=UTF-8',
  'core.quotePath=false',
  'color.ui=false',
  'color.diff=false',
  'log.showSignature=false',
  'diff.noprefix=false',
  'diff.mnemonicPrefix=false',
  'diff.srcPrefix=a/',
  'diff.dstPrefix=b/',
].flatMap((setting) => ['-c', setting]);

/**
 * No setting turns external diffs off, or outranks `ignore = all` in .gitmodules, which would hide
 * a moved pin from a review.
 */
function withFlags([command = '', ...rest]: string[]): string[] {
  if (command === 'diff-tree') return [command, '--ignore-submodules=none', ...rest];
  const isDiff = command === 'diff' || command === 'diff-index';
  return [command, ...(isDiff ? ['--ignore-submodules=dirty', '--no-ext-diff'] : []), ...rest];
}

export const withOverrides = (args: string[]): string[] => [...SETTINGS, ...withFlags(args)];
