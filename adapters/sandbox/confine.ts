import { lizaHome } from '../system/places.js';
import { credentialPaths } from './credentials.js';
import { sandboxCommand } from './isolation.js';
import { keysFolder } from './policy.js';
import { rulesFor, settle } from './rules.js';
import { systemRules, toolchainRules } from './toolchains.js';
import { hasMounts, homeIn, tempFolders, wideTest } from './user-places.js';

/**
 * The words that go before a short command which is no job, such as a git filter. It has no
 * network, and sees the system, the toolchains and these paths.
 */
export function confinedCommand(
  program: string,
  { read, write }: { read: string[]; write: string[] },
): string[] {
  const { env } = process;
  const isWide = wideTest(env, lizaHome());
  const credentials = credentialPaths(env, []).hidden.filter((path) => !isWide(path));
  const view = settle([
    ...systemRules(),
    ...rulesFor(hasMounts ? 'scratch' : 'hidden', [homeIn(env), ...tempFolders()]),
    ...toolchainRules(env, isWide),
    ...rulesFor('hidden', [...credentials, keysFolder()]),
    ...rulesFor('read', read),
    ...rulesFor('write', write),
  ]);
  const [, ...words] = sandboxCommand(program, {
    ...view,
    hiddenVariables: [],
    network: { hosts: [] },
  });
  // Or a script that hangs would outlast its caller's deadline.
  return [program, ...(hasMounts ? ['--die-with-parent'] : []), ...words];
}
