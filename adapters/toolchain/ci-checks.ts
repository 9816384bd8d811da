import { scriptsReached, scriptsRun } from '../../domain/proof/check-commands.js';
import { scriptsOf } from '../../domain/proof/check-settings.js';
import { scriptsCalled, shellSteps, stepText } from '../../domain/runners/steps.js';
import { type CiCommand, ciJobs } from './ci-files.js';
import { CommittedTree } from './committed-tree.js';
import { CHECK_KINDS, type CheckKind, type Package, type PackageCheck } from './package.js';
import { toolInstall } from './python-setup.js';
import { canFail, isUnsafe } from './recipes.js';

// What a project's CI checks, beyond what its manifests show. Only commands of a known kind are
// taken, since CI may do anything.

const SCRIPT_KINDS: [CheckKind, RegExp][] = [
  ['types', /type|\btsc\b/],
  ['lint', /lint|format|\bfmt\b|prettier|style|^check$|\bvet\b/],
  ['build', /^(build|compile)(:(lib|all|prod|packages))?$/],
  ['test', /^(ci[:_-])?(tests?|unit|spec)([:_-](ci|unit|all|node|cov\w*))?$/],
];
const FROM_PACKAGE = '(npx|pnpm( exec)?|yarn|bunx) ';
const TOOL_KINDS: [CheckKind, RegExp][] = [
  [
    'lint',
    /^(go vet|cargo clippy|cargo fmt\b.* --check|golangci-lint run|staticcheck|shellcheck|dotnet format\b.* --verify-no-changes)\b/,
  ],
  [
    'lint',
    new RegExp(
      `^${FROM_PACKAGE}(eslint|xo|oxlint|biome (ci|check)|prettier\\b.* (--check|-c|-l))\\b`,
    ),
  ],
  ['types', new RegExp(`^${FROM_PACKAGE}(tsc|vue-tsc)\\b`)],
  [
    'test',
    new RegExp(
      `^(${FROM_PACKAGE}(jest|vitest|mocha|ava)|node --test|bun test|deno test|mix test)\\b`,
    ),
  ],
];
const PYTHON_TOOL =
  /^(?:(?:uv|poetry|pipenv) run |python3? -m )?((ruff|flake8|pylint|black|isort|mypy)\b.*)/;
const OTHER_PLATFORM = / --target\b| \+\w/;
const MOST_OF_A_KIND = 3;

/** CI has no environment in the checkout, and flake8 would read all of Liza's. */
function outsideVenv(command: string): string {
  const excluding = /(--(?:extend-)?exclude[= ]['"]?)/;
  return excluding.test(command)
    ? command.replace(excluding, '$1.venv,')
    : `${command} --extend-exclude .venv`;
}

interface Found extends PackageCheck {
  kind: CheckKind;
  folder: string;
  /** What manifests show does the same. */
  isKnown: boolean;
}

const kindIn = (kinds: [CheckKind, RegExp][], text: string): CheckKind | undefined =>
  kinds.find(([, pattern]) => pattern.test(text))?.[0];

async function checkOf(
  tree: CommittedTree,
  own: Package[],
  { folder, step }: CiCommand,
): Promise<Found | undefined> {
  const bare = stepText({ ...step, variables: [] });
  const found = { run: stepText(step), folder };
  const runs = own.flatMap(({ checks }) => Object.values(checks).map(({ run }) => run));
  const has = (kind: CheckKind): boolean => own.some(({ checks }) => checks[kind]);
  const scripts = scriptsOf(await tree.read(folder, 'package.json'));
  const linesOf = (run: string): string[] =>
    shellSteps(run, scripts).map((one) =>
      stepText({ ...one, variables: [] }).replace(new RegExp(`^${FROM_PACKAGE}`), ''),
    );
  const known = runs.flatMap(linesOf);
  const repeats = linesOf(bare).some((line) => known.includes(line));

  const [script] = scriptsCalled(step, [...scripts.keys()])?.scripts ?? [];
  if (script) {
    const kind = kindIn(SCRIPT_KINDS, script);
    const commands = [...scriptsReached(scripts, [script])].map((name) => scripts.get(name) ?? '');
    // Alone, one that cannot fail would pass for a check of the code.
    const isFit = !commands.some(isUnsafe) && (has('test') || canFail(scripts.get(script) ?? ''));
    const isKnown =
      runs.some((run) => scriptsRun(scripts, [run]).has(script)) ||
      (repeats && canFail(scripts.get(script) ?? ''));
    return kind && isFit
      ? { ...found, kind, isKnown: isKnown || (kind === 'test' && has(kind)) }
      : undefined;
  }
  if (isUnsafe(bare) || OTHER_PLATFORM.test(bare)) return undefined;

  const [, command, tool] = PYTHON_TOOL.exec(bare) ?? [];
  if (tool && own.some(({ ecosystem }) => ecosystem === 'python')) {
    const isKnown =
      runs.some((run) => run.includes(`-m ${tool}`)) && !command?.startsWith('ruff format');
    return {
      folder,
      kind: tool === 'mypy' ? 'types' : 'lint',
      run: `.venv/bin/python -m ${tool === 'flake8' ? outsideVenv(command ?? '') : command}`,
      setup: toolInstall(tree, folder, tool),
      isKnown,
    };
  }
  const kind = kindIn(TOOL_KINDS, bare);
  if (kind) return { ...found, kind, isKnown: repeats || (kind === 'test' && has(kind)) };

  const file = /^(?:(?:ba)?sh +)?(?:\.\/)?((?:[\w.-]+\/)*([\w-]+)(?:\.sh)?)$/.exec(bare);
  const text = await tree.read(folder, file?.[1] ?? '');
  const ofFile =
    text && !isUnsafe(text)
      ? kindIn(SCRIPT_KINDS, file?.[2]?.replace(/^run[_-]/, '') ?? '')
      : undefined;
  return ofFile && { ...found, kind: ofFile, isKnown: has(ofFile) };
}

/** `packages`, and for each folder one more with the checks that only CI shows. */
export async function withCiChecks(tree: CommittedTree, packages: Package[]): Promise<Package[]> {
  const ownOf = (folder: string): Package[] =>
    packages.filter((one) => one.folder === folder && !one.isCovered);
  const added = new Map<string, Found>();
  const afterBuilds: Found[] = [];
  for (const job of await ciJobs(tree)) {
    const checks: Found[] = [];
    for (const command of job) {
      const check = await checkOf(tree, ownOf(command.folder), command);
      if (check) checks.push(check);
    }
    for (const [at, check] of checks.entries()) {
      if (
        checks.slice(0, at).some(({ kind, folder }) => kind === 'build' && folder === check.folder)
      )
        afterBuilds.push(check);
      if (!check.isKnown) added.set(`${check.folder}\0${check.run}`, check);
    }
  }

  const ofCi = [...new Set([...added.values()].map(({ folder }) => folder))].map(
    (folder): Package => {
      const checks: Package['checks'] = {};
      for (const kind of CHECK_KINDS) {
        const some = [...added.values()]
          .filter((one) => one.folder === folder && one.kind === kind)
          .slice(0, kind === 'test' ? 1 : MOST_OF_A_KIND);
        const setup =
          [...new Set(some.flatMap((one) => one.setup ?? []))].join(' && ') || undefined;
        if (some.length) checks[kind] = { run: some.map(({ run }) => run).join(' && '), setup };
      }
      return { ecosystem: 'ci', folder, checks };
    },
  );
  const all = [...packages, ...ofCi];
  for (const { folder, checks } of all) {
    const first = CHECK_KINDS.find(
      (kind) =>
        kind !== 'build' && afterBuilds.some((one) => one.kind === kind && one.folder === folder),
    );
    if (checks.build && first) checks.build.precedes ??= first;
  }
  return all;
}
