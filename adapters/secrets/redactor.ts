import { envFilesIn, untrackedVariables } from './env-files.js';
import { scannerOfValues, secretsAmong, type Variable } from './known-values.js';
import { loginFiles, loginsIn } from './login-files.js';
import { acrossPieces } from './pieces.js';
import { loadScanner, type Scanner, type Secret } from './scan.js';

export const REDACTED = '[redacted]';

export interface Redactor {
  /** JSON stays valid JSON. */
  redact(text: string): string;
  /** In order of their start. They may overlap. */
  find(text: string): Secret[];
}

/** The JSON escape that a cut before `at` would break, as its start and end. */
function escapeAround(text: string, at: number): [number, number] | undefined {
  const from = Math.max(0, at - 5);
  const backslash = from + text.slice(from, at).lastIndexOf('\\');
  if (backslash < from) return undefined;
  let run = 1;
  while (text[backslash - run] === '\\') run++;
  const escape = /^\\(u[\da-fA-F]{4}|["\\/bfnrt])/.exec(text.slice(backslash, backslash + 6));
  const end = backslash + (escape?.[0].length ?? 0);
  return run % 2 === 1 && end > at ? [backslash, end] : undefined;
}

function redactorOf(scan: Scanner): Redactor {
  const find: Scanner = (text) =>
    scan(text)
      .map((secret) => ({
        ...secret,
        start: escapeAround(text, secret.start)?.[0] ?? secret.start,
        end: escapeAround(text, secret.end)?.[1] ?? secret.end,
      }))
      .sort((one, other) => one.start - other.start);
  return {
    find,
    redact(text) {
      let [result, done] = ['', 0];
      for (const { start, end } of find(text)) {
        if (start >= done) result += text.slice(done, start) + REDACTED;
        done = Math.max(done, end);
      }
      return result + text.slice(done);
    },
  };
}

interface Knowledge {
  version: string;
  /** Names by value. A replaced value stays, because a worktree may hold the older env file. */
  names: Map<string, string>;
  redactor: Promise<Redactor>;
}

const byRoot = new Map<string, Knowledge>();

/** Hides what the rules find, and the secrets of the environment, `root`'s env files and CLIs. */
export async function redactorFor(root: string): Promise<Redactor> {
  const files = await envFilesIn(root);
  const environment = Object.entries(process.env).map(([name, value = '']): Variable => [
    name,
    value,
  ]);
  const logins = loginFiles();
  const version = JSON.stringify([files, logins, environment]);
  const known = byRoot.get(root);
  if (known?.version === version) return known.redactor;

  const names = known?.names ?? new Map<string, string>();
  const learn = async (): Promise<Redactor> => {
    const variables = [...environment, ...(await untrackedVariables(root, files))];
    const secrets = [...(await loginsIn(logins)), ...secretsAmong(variables)];
    for (const [name, value] of secrets) names.set(value, name);
    const byValue = scannerOfValues([...names].map(([value, name]) => [name, value]));
    const byRule = await loadScanner();
    return redactorOf(acrossPieces((text) => [...byRule(text), ...byValue(text)]));
  };
  const redactor: Promise<Redactor> = learn().catch((error: unknown) => {
    byRoot.set(root, { version: '', names, redactor });
    throw error;
  });
  byRoot.set(root, { version, names, redactor });
  return redactor;
}
