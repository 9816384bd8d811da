import { Config, Errors, run, settings } from '@oclif/core';
import { closest } from 'fastest-levenshtein';
import { isDiskFull } from '../activities/system/disk.js';
import { packagePath } from '../activities/system/places.js';
import { hasCode, LizaError, messageOf, type ErrorCode } from '../domain/errors.js';
import { AGENT_COMMANDS, runAgentCommand } from './agent/main.js';
import { printable } from './terminal.js';

/** Lets the flags that every command takes stand before the command's name too. */
function commandFirst(argv: string[]): string[] {
  let at = 0;
  while (/^(-C.*|--json|--verbose|-v|--quiet|-q)$/.test(argv[at] ?? ''))
    at += argv[at] === '-C' ? 2 : 1;
  const name = argv[at];
  return name ? [name, ...argv.slice(0, at), ...argv.slice(at + 1)] : ['--help'];
}

function explain(error: unknown, command: string): { code: ErrorCode; message: string } {
  if (error instanceof LizaError) return error;
  if (error instanceof Errors.CLIError) {
    const cause = messageOf(error).replace(/\s*See more help with --help/, '');
    return { code: 'usage', message: `${cause}\nSee liza ${command} --help.` };
  }
  if (isDiskFull(error)) {
    return {
      code: 'filesystem',
      message: `The disk is full (${messageOf(error)}). Free some space.`,
    };
  }
  if (hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'EISDIR')) {
    const fix = 'Liza must be able to write there. Mend that path or its permissions.';
    return { code: 'filesystem', message: `${messageOf(error)}. ${fix}` };
  }
  return { code: 'internal', message: `${messageOf(error)} (add --verbose for details)` };
}

async function dispatch(argv: string[]): Promise<void> {
  const [name = ''] = argv;
  if (AGENT_COMMANDS.includes(name)) {
    process.exitCode = await runAgentCommand(argv);
    return;
  }
  settings.enableAutoTranspile = false;
  const config = await Config.load(packagePath());
  if (name === 'help' || name === '-h')
    return void (await run([...argv.slice(1), '--help'], config));
  if (name === '--version') return void (await run(['version', ...argv.slice(1)], config));
  if (name !== '--help' && !config.findCommand(name)) {
    const nearest = closest(name, config.commandIDs);
    throw new LizaError(
      'usage',
      `liza has no command ${JSON.stringify(name)}. Did you mean ${nearest}? See liza --help.`,
    );
  }
  await run(argv, config);
}

export async function main(raw: string[]): Promise<void> {
  // A closed pipe or terminal ends the output, and nothing else.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  const argv = commandFirst(raw);
  try {
    await dispatch(argv);
  } catch (error) {
    const { code, message } = explain(error, argv[0] ?? '');
    if (argv.includes('--json'))
      console.log(JSON.stringify({ ok: false, error: { code, message } }));
    else console.error(printable(`Error: ${message}`));
    if (code === 'internal' && argv.includes('--verbose')) console.error(error);
    process.exitCode = code === 'usage' ? 2 : 1;
  }
  // Temporal's connections would keep the process alive, so it exits once its output is out.
  const drained = [process.stdout, process.stderr].map(
    (stream) => new Promise((resolve) => stream.write('', resolve)),
  );
  await Promise.all(drained);
  process.exit();
}
