import type { CommandProviderSettings, OutputFormat } from '../../domain/settings.js';
import { acpLaunch, SPEAKS_ACP } from './acp.js';
import { parseClaude } from './formats/claude.js';
import { parseCodex } from './formats/codex.js';
import { parseGemini } from './formats/gemini.js';
import { textEvents } from './formats/json-lines.js';
import { parseLiza } from './formats/liza.js';
import { parseOpencode } from './formats/opencode.js';
import { agentVariables, type LaunchRequest, type Provider } from './provider.js';

const PARSERS: Record<OutputFormat, Provider['parse']> = {
  text: textEvents,
  claude: parseClaude,
  codex: parseCodex,
  gemini: parseGemini,
  opencode: parseOpencode,
  liza: parseLiza,
};

const USAGE_REPORTS: Record<OutputFormat, Provider['reportsUsage']> = {
  text: 'never',
  claude: 'as-it-goes',
  codex: 'at-the-end',
  gemini: 'at-the-end',
  opencode: 'as-it-goes',
  liza: 'as-it-goes',
};

const choiceVariables = ({
  model,
  effort,
  options = {},
}: LaunchRequest): Record<string, string> => ({
  LIZA_MODEL: model ?? '',
  ...(effort && { LIZA_EFFORT: effort }),
  ...Object.fromEntries(
    Object.entries(options).map(([name, value]) => [
      `LIZA_OPTION_${name.toUpperCase().replace(/\W/g, '_')}`,
      value,
    ]),
  ),
});

/** Any program that takes its prompt on stdin, or speaks the Agent Client Protocol. */
export function commandProvider(
  name: string,
  { command, format, vendor }: CommandProviderSettings,
): Provider {
  const own = {
    name,
    vendor: vendor ?? name,
    executable: command[0] ?? '',
    installHint: `Install it, or correct providers.${name}.command in .liza/config.yaml.`,
    isCustom: true as const,
  };
  if (format === 'acp')
    return { ...own, ...SPEAKS_ACP, launch: (request) => acpLaunch(command, request) };
  return {
    ...own,
    resumes: false,
    showsTools: format !== 'text',
    reportsUsage: USAGE_REPORTS[format],
    parse: PARSERS[format],
    launch: (request) => ({
      command,
      stdin: request.prompt,
      // opencode trusts PWD over its real directory.
      env: { ...agentVariables(request), PWD: request.cwd, ...choiceVariables(request) },
    }),
  };
}
