import type { CommandProviderSettings, OutputFormat } from '../../../domain/settings.js';
import { parseClaude } from './formats/claude.js';
import { parseCodex } from './formats/codex.js';
import { parseGemini } from './formats/gemini.js';
import { textEvents } from './formats/json-lines.js';
import { parseOpencode } from './formats/opencode.js';
import { agentVariables, type Provider } from './provider.js';

const PARSERS: Record<OutputFormat, Provider['parse']> = {
  text: textEvents,
  claude: parseClaude,
  codex: parseCodex,
  gemini: parseGemini,
  opencode: parseOpencode,
};

/** Any program that takes its prompt on stdin. */
export const commandProvider = (
  name: string,
  { command, format, vendor }: CommandProviderSettings,
): Provider => ({
  name,
  vendor: vendor ?? name,
  executable: command[0] ?? '',
  installHint: `Install it, or correct providers.${name}.command in .liza/config.yaml.`,
  isCustom: true,
  resumes: false,
  showsTools: format !== 'text',
  parse: PARSERS[format],
  launch: (request) => ({
    command,
    stdin: request.prompt,
    // opencode trusts PWD over its real directory.
    env: { ...agentVariables(request), PWD: request.cwd, LIZA_MODEL: request.model ?? '' },
  }),
  logPaths: () => [],
});
