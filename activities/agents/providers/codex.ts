import { parseCodex } from './formats/codex.js';
import { agentVariables, type Provider } from './provider.js';

const SETTINGS = [
  'approval_policy="never"',
  // With the network off, the sandbox also stops Node, and so most test suites, from spawning.
  'sandbox_workspace_write.network_access=true',
  // A login shell reads /etc/profile, which on Debian replaces PATH.
  'allow_login_shell=false',
  // Otherwise codex waits for an unreachable server for ever, and never says that it failed.
  'features.unbounded_connection_retries=false',
];

/** JSON's strings are TOML's, except that TOML forbids a bare DEL. */
const tomlString = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');

export const codex: Provider = {
  name: 'codex',
  vendor: 'openai',
  executable: 'codex',
  installHint: 'Run `npm install -g @openai/codex`, then `codex login`.',
  provenWith: '0.177.3',
  resumes: true,
  showsTools: true,
  reportsUsage: 'at-the-end',
  assumedModel: 'gpt-5.5',
  parse: parseCodex,

  launch(request) {
    const { prompt, mailbox, writablePaths, model, sessionId } = request;
    const env = agentVariables(request);
    const shellVariables = Object.entries(env).map(
      ([name, value]) => `shell_environment_policy.set.${name}=${tomlString(value)}`,
    );
    return {
      command: [
        'codex',
        'exec',
        '--json',
        '--skip-git-repo-check',
        // For reviewers too: the read-only sandbox could write neither mailbox nor test output.
        '--sandbox=workspace-write',
        ...[mailbox, ...writablePaths].map((path) => `--add-dir=${path}`),
        ...[...SETTINGS, ...shellVariables].map((setting) => `--config=${setting}`),
        ...(model ? [`--model=${model}`] : []),
        ...(sessionId ? ['resume', '--', sessionId] : []),
        '-',
      ],
      stdin: prompt,
      env,
    };
  },

  startupFailure(stderr) {
    const message = /^Error: .*no rollout found for thread.*/m.exec(stderr)?.[0];
    return message === undefined ? undefined : { kind: 'unknown_session', message };
  },

  // All of codex's conversations share a folder, where another run's writes would pass for life.
  logPaths: () => [],
};
