import { createHash } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '../../domain/engine/text.js';

const CONTRACT_FILES = ['PAIRING_MODE.md', 'AGENT_TOOLS.md'];
const KEPT_MS = 30 * 24 * 60 * 60_000;

export const sessionsFolder = (home: string): string => join(home, 'pairing-sessions');

const digest = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 24);

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** Nothing for a file that an agent could not read either. */
function textOf(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The first and the last phrase of a text. They are plain words within one line, which no tool
 * changes when it numbers lines or escapes its output.
 */
function endsOf(text: string): string[] {
  const phrases = text.match(/[\p{L}\p{N}][\p{L}\p{N} ]{1,58}[\p{L}\p{N}]/gu) ?? [];
  const long = phrases.filter((phrase) => phrase.length >= 16);
  const telling = long.length ? long : phrases;
  return [...telling.slice(0, 1), ...telling.slice(-1)];
}

/**
 * What one session has read. A file counts once tools have shown both its ends, so a mention, a
 * failed read or a refused one does not. Each end is an empty file, so parallel calls cannot clash.
 */
export class ReadingGate {
  private readonly folder: string;
  private readonly texts: Map<string, string | undefined>;

  constructor(
    private readonly home: string,
    session: string,
    cwd: string,
  ) {
    this.folder = join(sessionsFolder(home), digest(session));
    const guardrails = join(repositoryOf(cwd) ?? cwd, 'GUARDRAILS.md');
    const paths = CONTRACT_FILES.map((name) => join(home, name));
    if (existsSync(guardrails)) paths.push(guardrails);
    this.texts = new Map(paths.map((path) => [path, textOf(path)]));
  }

  noteShown(output: string): void {
    for (const { mark } of this.unseenEnds().filter(({ phrase }) => output.includes(phrase))) {
      this.open();
      writeFileSync(mark, '', { mode: 0o600 });
    }
  }

  refusal(): string | undefined {
    const unread = [...new Set(this.unseenEnds().map(({ path }) => path))];
    if (!unread.length) return undefined;
    // Throws if no reading could be recorded, since the gate would then never open.
    this.open();
    return (
      "Liza's reading gate refused this: nothing may change until the contract has been read. " +
      `Read these files to their end, then try again:\n${unread
        .map((path) => `cat ${shellWord(path)}`)
        .join('\n')}`
    );
  }

  /** Told once in a session. */
  warning(): string | undefined {
    const lost = [...this.texts].flatMap(([path, text]) => (text === undefined ? path : []));
    const mark = join(this.folder, 'warned');
    if (!lost.length || existsSync(mark)) return undefined;
    this.open();
    writeFileSync(mark, '', { mode: 0o600 });
    return (
      `Liza cannot read ${lost.join(' or ')}, so the agent works without it. ` +
      'Restore it; liza setup installs the contract again.'
    );
  }

  private unseenEnds(): { path: string; phrase: string; mark: string }[] {
    return [...this.texts]
      .flatMap(([path, text = '']) =>
        endsOf(text).map((phrase, end) => {
          return { path, phrase, mark: join(this.folder, `${digest(path)}-${end}`) };
        }),
      )
      .filter(({ mark }) => !existsSync(mark));
  }

  private open(): void {
    const isNew = mkdirSync(this.folder, { recursive: true, mode: 0o700 }) !== undefined;
    accessSync(this.folder, constants.W_OK);
    if (!isNew) return;
    for (const name of readdirSync(sessionsFolder(this.home))) {
      const path = join(sessionsFolder(this.home), name);
      const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (changed < Date.now() - KEPT_MS) rmSync(path, { recursive: true, force: true });
    }
  }
}
