import { setImmediate as letOthersRun } from 'node:timers/promises';
import picomatch from 'picomatch';
import type { Finding } from '../../domain/review/gates.js';
import { listSome } from '../../domain/engine/text.js';
import {
  heldBy,
  LARGEST_READ_MB,
  readObjects,
  versionsIn,
} from '../../adapters/secrets/commits.js';
import { isBinaryKey } from '../../adapters/secrets/key-files.js';
import { plainView } from '../../adapters/secrets/plain-view.js';
import { PRIVATE_KEY } from '../../adapters/secrets/private-keys.js';
import { redactorFor, type Redactor } from '../../adapters/secrets/redactor.js';
import { isWithin, windowsOf } from '../../adapters/secrets/windows.js';
import type { Gate } from './gate.js';
import type { Submission } from './submission.js';

interface Sighting {
  kind: string;
  line: number;
  /** The secret, or one line of it, or the id of a binary key's blob, to know it by elsewhere. */
  mark: string;
}

interface Suspect extends Sighting {
  /** Undefined for a commit's message. */
  path?: string;
  place: string;
}

const MESSAGE_REMEDY = 'Keep secrets out of commit messages.';
const FILE_REMEDY =
  'Take it out, and have the code read it from the environment. ' +
  'If it is a made-up test fixture, a person can allow its path with gates.secrets_allowed.';

/** A key's first and last lines are much the same in every key, so its middle is taken. */
function markOf(secret: string): string {
  if (!/\n|\\n|PRIVATE KEY/.test(secret)) return secret;
  const lines = plainView(secret).split('\n');
  const long = lines.map((line) => line.trim()).filter((line) => line.length >= 40);
  return long[Math.floor(long.length / 2)] ?? secret.split('\n')[0] ?? secret;
}

async function sightingsIn(content: string, redactor: Redactor): Promise<Sighting[]> {
  const sightings = new Map<string, Sighting>();
  // Without its zero bytes, UTF-16 reads as ASCII.
  for (const text of content.includes('\0') ? [content, content.replaceAll('\0', '')] : [content]) {
    let [line, nextBreak] = [1, text.indexOf('\n')];
    for (const window of windowsOf(text)) {
      for (const secret of redactor.find(window.text)) {
        if (secret.isDoubtful || !isWithin(window, secret)) continue;
        for (; nextBreak >= 0 && nextBreak < window.offset + secret.start; line++) {
          nextBreak = text.indexOf('\n', nextBreak + 1);
        }
        const mark = markOf(window.text.slice(secret.start, secret.end));
        if (!sightings.has(mark)) sightings.set(mark, { kind: secret.kind, line, mark });
      }
      await letOthersRun();
    }
  }
  return [...sightings.values()];
}

async function searchCommits({ site, base, commit }: Submission, redactor: Redactor) {
  const { git, settings } = site;
  const listing = await git.run(['rev-list', '--topo-order', `${base}..${commit}`]);
  const commits = new Set(listing.split('\n').filter(Boolean));
  const isAllowed = picomatch(settings.config.gates.secretsAllowed, { dot: true });
  const versions = (await versionsIn(git, [...commits])).filter(({ path }) => !isAllowed(path));

  const suspects: Suspect[] = [];
  const inBlob = new Map<string, Sighting[] | undefined>();
  const ids = new Set([...commits, ...versions.flatMap(({ blob }) => blob ?? [])]);
  for await (const { id, text } of readObjects(git, [...ids])) {
    const sightings = text === undefined ? undefined : await sightingsIn(text, redactor);
    if (text && isBinaryKey(Buffer.from(text, 'latin1'))) {
      sightings?.push({ kind: PRIVATE_KEY, line: 1, mark: id });
    }
    inBlob.set(id, sightings);
    if (!commits.has(id)) continue;
    const place = `The message of commit ${id.slice(0, 8)}`;
    for (const one of sightings ?? []) suspects.push({ ...one, place });
  }
  for (const path of new Set(versions.map(({ path }) => path))) {
    for (const one of await sightingsIn(path, redactor)) {
      suspects.push({ ...one, path, place: 'The name of the file' });
    }
  }
  for (const { path, blob = '', commit } of versions) {
    for (const one of inBlob.get(blob) ?? []) {
      suspects.push({ ...one, path, place: `Line ${one.line} (commit ${commit.slice(0, 8)})` });
    }
  }
  const unread = versions.filter(({ blob }) => blob && !inBlob.get(blob)).map(({ path }) => path);
  return { suspects, unread: [...new Set(unread)] };
}

/** What the base holds already is not the doer's. */
async function newAmong(suspects: Suspect[], { site, base }: Submission): Promise<Suspect[]> {
  if (!suspects.length) return [];
  const held = await heldBy(site.git, base, [...new Set(suspects.map(({ mark }) => mark))]);
  const entries = await site.git.run(['ls-tree', '-r', '-z', '--full-tree', base]);
  return suspects.filter(({ mark }) => !held.has(mark) && !entries.includes(mark));
}

/** One for each file, naming each secret once, where it was last seen. */
function findingsOf(suspects: Suspect[], redactor: Redactor): Finding[] {
  const byPath = new Map<string | undefined, Map<string, string>>();
  for (const { path, mark, place, kind } of suspects) {
    const sentences = byPath.get(path) ?? new Map<string, string>();
    if (!sentences.has(mark)) sentences.set(mark, `${place} holds ${kind}.`);
    byPath.set(path, sentences);
  }
  return [...byPath].map(([path, sentences]) => {
    const shown = [...new Set(sentences.values())];
    const rest = shown.splice(10).length;
    const remedy = path === undefined ? MESSAGE_REMEDY : FILE_REMEDY;
    return {
      subject: path === undefined ? 'commits' : redactor.redact(path),
      detail: [...shown, ...(rest ? [`There are ${rest} more.`] : []), remedy].join(' '),
      needs: 'rewrite',
    };
  });
}

/** No secret lands, even in a commit that a later one mends. */
export const secretsGate: Gate = {
  name: 'secrets',
  runsPrograms: false,
  async judge(submission) {
    if (submission.switches.secrets === 'off') return { findings: [], outcome: 'exempt' };
    const redactor = await redactorFor(submission.site.project.root);
    const { suspects, unread } = await searchCommits(submission, redactor);
    const findings = findingsOf(await newAmong(suspects, submission), redactor);
    if (!unread.length) return { findings };
    const note = `Not searched, being over ${LARGEST_READ_MB} MB: ${listSome(unread)}.`;
    return { findings, outcome: 'unproven', note: redactor.redact(note) };
  },
};
