import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Project } from '../../adapters/project/project.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { neighboursOf } from '../../adapters/project/surroundings.js';
import { credentialPaths, credentialVariables } from '../../adapters/sandbox/credentials.js';
import type { Denial } from '../../adapters/sandbox/denials.js';
import { listeningPorts } from '../../adapters/sandbox/network.js';
import { placesOfProgram } from '../../adapters/sandbox/programs.js';
import { realPlace } from '../../adapters/sandbox/rules.js';
import { wideTest } from '../../adapters/sandbox/user-places.js';
import { noteEvent } from '../../adapters/store/events.js';
import { sha256 } from '../../adapters/store/texts.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { isInside, lizaHome } from '../../adapters/system/places.js';

// The base is the user's own code. So what its set-up and checks need, every job may have.

export interface Needs {
  hosts: string[];
  /** To read. */
  paths: string[];
  variables: string[];
}

/** What a command that failed or skipped tests on the base is offered for another try. */
export interface TrialAccess extends Omit<Needs, 'hosts'> {
  /** The machine's ports. Only those to which it connects are learned. */
  ports?: number[];
}

export const NO_NEEDS: Needs = { hosts: [], paths: [], variables: [] };
export const NEEDS_FILE = 'sandbox-needs.json';

const CONNECTION_FAILED =
  /refused|unreachable|ENETUNREACH|(could ?n.t|could not|failed to|unable to|cannot) connect|fetch failed/i;
const NAMES_A_PORT = /\b(localhost|127\.0\.0\.1)\b/;

export const learnedNeeds = async ({ store }: Project): Promise<Needs> => ({
  ...NO_NEEDS,
  ...(await readJson<Needs>(join(store, NEEDS_FILE))),
});

interface Failure {
  run: string;
  output: string;
  /** 0 if it passed, but skipped tests. */
  exitCode?: number;
  checkout: string;
  denials: Denial[];
  hiddenVariables: string[];
  /** Not where the config says what the network is. */
  mayOpenPorts: boolean;
}

function pathsToOffer({ root }: Project, { denials }: Failure, earlier: string[]): string[] {
  const { env } = process;
  const isWide = wideTest(env, root, lizaHome());
  const credentials = credentialPaths(env, []).hidden.filter((path) => !isWide(path));
  const isFit = (path: string): boolean =>
    path.startsWith('/') &&
    !isWide(path) &&
    // A check that read the user's checkout would test those files in place of the task's.
    !isInside(realPlace(path), root) &&
    !credentials.some((secret) => isInside(realPlace(path), realPlace(secret)));
  return denials
    .filter(({ key }) => key === 'read' || key === 'sockets')
    .flatMap(({ value }) => {
      // A command that wants a second file of a folder will want more.
      const isSecond = earlier.some((path) => dirname(path) === dirname(value));
      return [...placesOfProgram(value, isWide), ...(isSecond ? [dirname(value)] : [])];
    })
    .filter(isFit);
}

async function variablesToOffer({ git }: RepoContext, failure: Failure): Promise<string[]> {
  const credentials = credentialVariables(process.env, []);
  const names = failure.hiddenVariables.filter((name) => !credentials.includes(name));
  const told = failure.denials.map(({ value }) => value).filter((it) => names.includes(it));
  if (told.length || !names.length) return told;
  const search = ['grep', '-IohwF', ...names.flatMap((name) => ['-e', name]), '--', ':!*.md'];
  const { stdout } = await git.at(failure.checkout).attempt(search);
  return stdout.split('\n').filter((name) => names.includes(name));
}

/** Undefined if nothing suggests that the sandbox had a part in the failure. */
export async function widerOffer(
  place: RepoContext,
  failure: Failure,
  last: TrialAccess = { paths: [], variables: [] },
): Promise<TrialAccess | undefined> {
  const neighbours = await neighboursOf(failure.checkout);
  // Only the checks' checkouts reach a neighbour by that link, and a doer needs it too.
  const named = failure.denials.map((denial): Denial => {
    const link = neighbours.find(({ path }) => isInside(denial.value, path));
    return link ? { ...denial, value: link.target + denial.value.slice(link.path.length) } : denial;
  });
  const wanted = pathsToOffer(place.project, { ...failure, denials: named }, last.paths);
  const paths = [...new Set([...last.paths, ...wanted])];
  if (paths.length > last.paths.length) return { ...last, paths };
  // A link that leads nowhere is complained of by its own name, if at all.
  const denials = neighbours.map(({ target }): Denial => ({
    key: 'read',
    value: target,
  }));
  const beside = failure.exitCode ? pathsToOffer(place.project, { ...failure, denials }, []) : [];
  if (beside.some((path) => !paths.includes(path)))
    return { ...last, paths: [...new Set([...paths, ...beside])] };
  // A test that finds no server skips itself in silence.
  const wantsPort =
    failure.exitCode === 0 ||
    CONNECTION_FAILED.test(failure.output) ||
    NAMES_A_PORT.test(failure.run);
  if (wantsPort && failure.mayOpenPorts && !last.ports)
    return { ...last, ports: await listeningPorts() };
  const variables = [...new Set([...last.variables, ...(await variablesToOffer(place, failure))])];
  return variables.length > last.variables.length ? { ...last, variables } : undefined;
}

const inTurn = pLimit(1);

/** Keeps what a command needed to pass on the base, and tells the person what is new. */
export const learn = (project: Project, title: string, found: Needs): Promise<void> =>
  inTurn(async () => {
    const known = await learnedNeeds(project);
    const news: string[] = [];
    for (const kind of ['hosts', 'paths', 'variables'] as const) {
      const added = [...new Set(found[kind])].filter((it) => !known[kind].includes(it));
      known[kind] = [...known[kind], ...added];
      news.push(...added);
    }
    if (!news.length) return;
    const detail = `${title} needs ${news.join(', ')} on your base, so the sandbox now allows that.`;
    await noteEvent(project, {
      key: `learned:${sha256(detail)}`,
      action: 'sandbox_opened',
      detail,
    });
    await writeJson(join(project.store, NEEDS_FILE), known);
  });
