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

const USAGE_REPORTS: Record<OutputFormat, Provider['reportsUsage']> = {
  text: 'never',
  claude: 'as-it-goes',
  codex: 'at-the-end',
  gemini: 'at-the-end',
  opencode: 'as-it-goes',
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
  reportsUsage: USAGE_REPORTS[format],
  parse: PARSERS[format],
  launch: (request) => ({
    command,
    stdin: request.prompt,
    // opencode trusts PWD over its real directory.
    env: { ...agentVariables(request), PWD: request.cwd, LIZA_MODEL: request.model ?? '' },
  }),
  logPaths: () => [],
});
