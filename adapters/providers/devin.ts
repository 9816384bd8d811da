import { xdgFolders } from './accounts.js';
import { promptArgument, usualInteractive } from './interactive.js';
import { PRINTS_TEXT } from './plain-text.js';
import { PROMPT_FILE, withPromptFile } from './prompt-file.js';
import { agentVariables, flags, type Provider } from './provider.js';

export const devin: Provider = {
  ...PRINTS_TEXT,
  name: 'devin',
  vendor: 'cognition',
  executable: 'devin',
  installHint: 'Install it as docs.devin.ai/cli says, then run `devin auth login`.',
  knownBy: (env) => xdgFolders(env, 'devin'),

  launch: (request) => ({
    command: withPromptFile([
      'devin',
      `--prompt-file=${PROMPT_FILE}`,
      '--permission-mode=dangerous',
      // Each checkout is new to it, and nobody is there to trust one.
      '--respect-workspace-trust=false',
      ...flags({ model: request.model }),
      '--print',
    ]),
    stdin: request.prompt,
    env: agentVariables(request),
  }),

  interactive: usualInteractive('devin', '--permission-mode=dangerous', (request) => [
    ...flags({ model: request.model }),
    ...promptArgument(request),
  ]),

  billing: () => Promise.resolve({ kind: 'unknown', detail: 'the plan of your devin login' }),

  needs: (env) => ({
    paths: xdgFolders(env, 'devin'),
    hosts: ['*.devin.ai', '*.codeium.com', '*.windsurf.com'],
  }),
};
