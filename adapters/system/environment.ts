const REDIRECTING =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS)$/;

/** The environment less what would point git at another repository, as it does inside a hook. */
export const neutralEnvironment = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      (entry): entry is [string, string] => entry[1] !== undefined && !REDIRECTING.test(entry[0]),
    ),
  );

// Liza's own credentials, and what the program that started Liza says about itself.
// Under NODE_TEST_CONTEXT, `node --test` skips its files and exits 0.
const WITHHELD =
  /^(TEMPORAL_(API_KEY|TLS.*|GRPC_META_.*)|NODE_TEST_CONTEXT|INIT_CWD|npm_(package_.*|lifecycle_.*|config_local_prefix))$/;

/** The user's environment, made fit for a program that nobody is watching. */
export const unattendedEnvironment = (cwd: string): Record<string, string> => ({
  ...Object.fromEntries(Object.entries(neutralEnvironment()).filter(([n]) => !WITHHELD.test(n))),
  PWD: cwd,
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: 'true',
  // Its install step would write core.hooksPath into the config that all worktrees share.
  HUSKY: '0',
});
