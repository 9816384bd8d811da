import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inHome, keyIn } from './accounts.js';
import { kimiFailure, parseKimi } from './formats/kimi.js';
import { ifFull, resumeFlags } from './interactive.js';
import { withPromptArgument } from './prompt-file.js';
import { agentVariables, flags, type Provider } from './provider.js';

const folderOf = (env: NodeJS.ProcessEnv): string =>
  env.KIMI_CODE_HOME || inHome(env, '.kimi-code');

// Not over ACP, where it reports a rate limit or a server's fault as a turn that ended well.
export const kimi: Provider = {
  name: 'kimi',
  vendor: 'moonshot',
  executable: 'kimi',
  installHint: 'Run `npm install -g @moonshot-ai/kimi-code`, then `kimi login`.',
  provenWith: '2.1.0',
  knownBy: (env) => [folderOf(env)],
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  resumes: true,
  showsTools: true,
  reportsUsage: 'never',
  parse: parseKimi,
  startupFailure: kimiFailure,

  launch: (request) => ({
    ...withPromptArgument(request, (prompt) => [
      'kimi',
      '--output-format=stream-json',
      ...flags({ model: request.model, session: request.sessionId }),
      `--prompt=${prompt}`,
    ]),
    env: {
      ...agentVariables(request),
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      ...(request.effort && { KIMI_MODEL_THINKING_EFFORT: request.effort }),
    },
  }),

  interactive: {
    offersFullAutonomy: true,
    takesPrompt: false,
    isFromDocs: true,
    launch: (request) => ({
      command: [
        'kimi',
        ...ifFull(request, '--yolo'),
        ...resumeFlags(request, '--session'),
        ...flags({ model: request.model }),
      ],
      env: { ...(request.effort && { KIMI_MODEL_THINKING_EFFORT: request.effort }) },
    }),
  },

  billing: (env) =>
    Promise.resolve(
      (env.KIMI_MODEL_NAME && keyIn(env, 'KIMI_MODEL_API_KEY')) ||
        (existsSync(join(folderOf(env), 'credentials'))
          ? { kind: 'subscription', detail: 'your kimi login, unless its config names a key' }
          : { kind: 'unknown', detail: "kimi's config.toml decides" }),
    ),

  needs: (env) => ({
    paths: [folderOf(env)],
    hosts: ['api.kimi.com', 'auth.kimi.com', 'api.moonshot.ai', 'api.moonshot.cn'],
  }),
};
