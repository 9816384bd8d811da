import { parse, stripComments } from 'jsonc-parser';
import type { HookedCli } from '../../../adapters/providers/hook-entries.js';

interface Switches {
  disableAllHooks?: boolean;
  hooksConfig?: { enabled?: boolean };
}

/** Why a CLI would not run the hooks in this file, though they are there, and the fix. */
export function whySilent(cli: HookedCli, text: string): string | undefined {
  const json = text.trim();
  if (cli !== 'claude' && text.startsWith('\ufeff')) {
    return 'it cannot read a file that starts with a BOM. Save it as UTF-8 without one';
  }
  if (cli !== 'gemini' && stripComments(json) !== json) {
    return 'it skips a file that has comments. Take them out';
  }
  const settings = parse(json) as Switches | undefined;
  if (settings?.disableAllHooks) return 'disableAllHooks is set. Take that out';
  return settings?.hooksConfig?.enabled === false
    ? 'hooksConfig.enabled is false. Take that out'
    : undefined;
}
