import { inHome, keyOr, xdgFolders } from './accounts.js';
import { parseCursor } from './formats/cursor.js';
import { kindOfError } from './formats/failure-kinds.js';
import { failureOf } from './formats/json-lines.js';
import { promptArgument, usualInteractive } from './interactive.js';
import { agentVariables, flags, type Provider } from './provider.js';

export const cursor: Provider = {
  name: 'cursor',
  vendor: 'cursor',
  // It is installed as `agent` too, which could be any program.
  executable: 'cursor-agent',
  installHint: 'Install it as cursor.com/cli says, then run `cursor-agent login`.',
  resumes: true,
  showsTools: true,
  reportsUsage: 'at-the-end',
  parse: parseCursor,

  launch: (request) => ({
    command: [
      'cursor-agent',
      '--print',
      '--output-format=stream-json',
      '--force',
      '--trust',
      `--workspace=${request.cwd}`,
      ...flags({ model: request.model, resume: request.sessionId }),
    ],
    stdin: request.prompt,
    env: agentVariables(request),
  }),

  interactive: usualInteractive('cursor-agent', '--force', (request) => [
    ...flags({ model: request.model }),
    ...promptArgument(request),
  ]),

  // It names its session before it calls the model, and tells a refusal of that call on stderr.
  ownsStderr: true,
  startupFailure(stderr) {
    const message = stderr
      .match(/^(\w*Error: |Warning: The provided API key is invalid).*/gm)
      ?.at(-1);
    if (message === undefined) return undefined;
    const isLogin = /authentication required/i.test(message);
    return failureOf(isLogin ? 'login' : kindOfError(message), message);
  },

  billing: keyOr(['CURSOR_API_KEY'], { kind: 'subscription', detail: 'your cursor login' }),

  needs: (env) => ({
    paths: [env.CURSOR_CONFIG_DIR || inHome(env, '.cursor'), ...xdgFolders(env, 'cursor')],
    hosts: ['*.cursor.sh', '*.cursor.com', '*.cursorapi.com'],
  }),
};
