import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseClaude } from './formats/claude.js';
import { agentVariables, type Provider } from './provider.js';

const TOOLS = { doer: 'Bash,Read,Grep,Glob,Edit,Write', reviewer: 'Bash,Read,Grep,Glob' };

// Left by a claude session that started Liza. An agent is no part of that session or its editor.
const OUTER_SESSION = {
  CLAUDECODE: '',
  CLAUDE_CODE_CHILD_SESSION: '',
  CLAUDE_CODE_ENTRYPOINT: '',
  CLAUDE_CODE_SESSION_ID: '',
  CLAUDE_CODE_SSE_PORT: '',
};

const LONGEST_FOLDER_NAME = 200;

/** The name under which claude keeps the conversations held in `cwd`. */
function projectFolder(cwd: string): string {
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= LONGEST_FOLDER_NAME) return name;
  const hash = cwd.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, LONGEST_FOLDER_NAME)}-${Math.abs(hash).toString(36)}`;
}

export const claude: Provider = {
  name: 'claude',
  vendor: 'anthropic',
  executable: 'claude',
  installHint: 'Run `npm install -g @anthropic-ai/claude-code`, then `claude` once to log in.',
  provenWith: '2.1.358',
  resumes: true,
  showsTools: true,
  reportsUsage: 'as-it-goes',
  parse: parseClaude,

  launch(request) {
    const { roleType, prompt, mailbox, writablePaths, model, sessionId } = request;
    const variables = agentVariables(request);
    // `client_composed` keeps claude from acting on an @path or a leading /command in the text.
    const message = { role: 'user', content: prompt };
    return {
      command: [
        'claude',
        '--print',
        '--verbose',
        '--input-format=stream-json',
        '--output-format=stream-json',
        // Unlike the flag that skips permissions, a list of allowed tools is open to root.
        '--permission-mode=dontAsk',
        `--tools=${TOOLS[roleType]}`,
        `--allowedTools=${TOOLS[roleType]}`,
        ...[mailbox, ...writablePaths].map((path) => `--add-dir=${path}`),
        // An `env` in the user's settings would otherwise win over the environment.
        `--settings=${JSON.stringify({ env: variables })}`,
        ...(model ? [`--model=${model}`] : []),
        ...(sessionId ? [`--resume=${sessionId}`] : []),
      ],
      stdin: `${JSON.stringify({ type: 'user', message, client_composed: true })}\n`,
      // Worktrees share one automatic memory, through which a doer could brief its reviewer.
      env: { ...OUTER_SESSION, ...variables, CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' },
    };
  },

  logPaths: ({ cwd }) => [
    join(
      process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
      'projects',
      projectFolder(cwd),
    ),
  ],
};
