import { homedir } from 'node:os';
import { relative } from 'node:path';
import type { Provider } from '../../adapters/providers/provider.js';
import { eventsIn } from '../../adapters/providers/event-file.js';
import { foldersAbove } from '../../adapters/system/paths.js';

// This reads shell commands by their look. It is evidence about mistakes, not a guard.

const READING_TOOL = /^(read|grep|glob|list|ls|search)/i;
// What git writes is known from its own trace.
const READING_COMMAND =
  /^(cat|cd|cmp|diff|echo|file|git|grep|head|liza|ls|nl|pwd|rg|sed -n|stat|tail|test|tree|true|wc|find(?!.* -(delete|exec)))( |$)/;
const SHELL_WRAPPER = /^\S*sh -l?c /;
const HARMLESS_REDIRECTION = /\d?>&\d|[\d&]?> ?\/dev\/null/g;
const IMPORT = /(from|import|require) ?\(?\.\.\/\S*/g;
/** Stands for the user's checkout, however a command spelled it. */
const ROOT = '\0';

const unquoted = (text: string): string => text.replace(/['"\\]/g, '');

/** The commands and paths that the agent gave to tools that can write. */
export async function toolInputsIn(transcript: string, provider: Provider): Promise<string[]> {
  const inputs: string[] = [];
  for await (const event of eventsIn(transcript, provider)) {
    if (event.type === 'tool' && !READING_TOOL.test(event.name)) inputs.push(event.input);
  }
  return inputs;
}

interface Places {
  root: string;
  cwd: string;
}

const commandsIn = (input: string, { root, cwd }: Places): string[] =>
  unquoted(input.replace(SHELL_WRAPPER, ''))
    .replace(HARMLESS_REDIRECTION, '')
    .replace(IMPORT, '')
    .replace(/(~|\$HOME|\$\{HOME\})(?=\/)/g, () => unquoted(homedir()))
    .replaceAll(unquoted(cwd), '.')
    .replaceAll(unquoted(root), ROOT)
    .split(/[;&|\n]+/)
    .map((command) => command.replace(/^[\s(]+/, '').trim());

/** What follows each mention of the user's checkout by a command that can write. */
function targetsOf(inputs: string[], places: Places): string[] {
  const wayUp = unquoted(relative(places.cwd, places.root));
  const targets = [];
  // Some CLIs keep their shell's folder between calls, and from a subfolder `../..` is not the user's.
  let isAtTop = true;
  for (const input of inputs) {
    let isInRoot = false;
    for (const typed of commandsIn(input, places)) {
      const command: string = isAtTop ? typed.replaceAll(wayUp, ROOT) : typed;
      if (command.startsWith('cd ')) {
        isInRoot = command.includes(ROOT);
        isAtTop = command === 'cd .';
      }
      const writing = READING_COMMAND.test(command) ? (/>.*/.exec(command)?.[0] ?? '') : command;
      if (isInRoot && writing) targets.push('');
      targets.push(...writing.split(ROOT).slice(1));
    }
  }
  return targets;
}

/** Those of `paths` in the user's checkout that some input may have written. */
export function writtenBy(inputs: string[], paths: string[], places: Places): string[] {
  const targets = targetsOf(inputs, places);
  const isNamed = (ending: string): boolean =>
    targets.some(
      (target) => target.startsWith(ending) && /^\/?([\s),*]|$)/.test(target.slice(ending.length)),
    );
  const endings = (path: string): string[] =>
    [...foldersAbove(path), path].map((it) => `/${unquoted(it)}`);
  return paths.filter((path) => ['', ...endings(path)].some(isNamed));
}
