import { posix } from 'node:path';
import { flattened } from '../../domain/memory/terms.js';
import { clipped, commandList } from '../../domain/prompt-text.js';
import type { Config } from '../../domain/settings.js';
import { isFixture, isTestFile } from '../toolchain/file-kinds.js';
import type { Git } from '../git/git.js';
import { CommittedTree } from '../toolchain/committed-tree.js';
import { detectToolchain } from '../toolchain/detect.js';
import { isDependencyFolder } from '../toolchain/manifests.js';

const FACT_BYTES = 300;
const MOST_PACKAGES = 10;

const pairsIn = (table: string): [string, string][] =>
  table.split(/\s+/).map((pair) => pair.split('=') as [string, string]);

const LANGUAGES = new Map(
  pairsIn(`ts=TypeScript tsx=TypeScript mts=TypeScript js=JavaScript jsx=JavaScript mjs=JavaScript
    cjs=JavaScript py=Python go=Go rs=Rust java=Java kt=Kotlin rb=Ruby php=PHP cs=C# c=C cc=C++
    cpp=C++ swift=Swift scala=Scala ex=Elixir exs=Elixir dart=Dart lua=Lua sh=shell vue=Vue
    svelte=Svelte`),
);

/** By the name that a manifest gives them. */
const LIBRARIES = `react next vue nuxt svelte @angular/core astro express fastify @nestjs/core hono
  electron prisma vite django flask fastapi sqlalchemy pydantic gin-gonic/gin labstack/echo
  spf13/cobra tokio axum actix-web rails spring-boot laravel/framework`.split(/\s+/);
const TEST_TOOLS = 'jest vitest mocha ava @playwright/test cypress pytest testify rspec junit';
/** Each with what begins the name of its own settings file. */
const STYLE_TOOLS = pairsIn(`prettier=prettier eslint=eslint @biomejs/biome=biome ruff=ruff
  black=black mypy=mypy flake8=flake8 golangci-lint=golangci rustfmt=rustfmt clippy=clippy
  rubocop=rubocop clang-format=clang-format editorconfig=editorconfig pre-commit=pre-commit-config`);
const MANIFESTS = `package.json pyproject.toml requirements.txt requirements-dev.txt go.mod
  Cargo.toml Gemfile composer.json pom.xml`.split(/\s+/);
const CHORES = ['build', 'lint', 'format', 'fmt', 'typecheck', 'generate'];
const GUIDES = ['GUARDRAILS.md', 'CONTRIBUTING.md', 'AGENTS.md', 'ARCHITECTURE.md'];

/** The most frequent first, without those under `share` of all. */
function commonest(items: string[], most: number, share = 0): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= items.length * share)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([item]) => item);
}

const languageOf = (path: string): string | undefined =>
  LANGUAGES.get(posix.extname(path).slice(1));

function jsonIn(text: string): Record<string, object | undefined> {
  try {
    return { ...(JSON.parse(text) as Record<string, object>) };
  } catch {
    return {};
  }
}

/** The names that the manifests hold: of package.json, only those of dependencies. */
async function namesInManifests(tree: CommittedTree): Promise<Set<string>> {
  const names: string[] = [];
  for (const folder of tree.packageFolders(...MANIFESTS).slice(0, MOST_PACKAGES)) {
    const [node = '', ...others] = await Promise.all(
      MANIFESTS.map((name) => tree.read(folder, name)),
    );
    const { dependencies, devDependencies } = jsonIn(node);
    names.push(...Object.keys({ ...dependencies, ...devDependencies }));
    const text = others
      .join('\n')
      .toLowerCase()
      .replace(/#.*|^description\b.*/gm, '');
    for (const name of text.match(/[a-z][\w/-]*/g) ?? []) {
      const parts = name.split('/');
      names.push(name, parts.at(-1) ?? '', parts.slice(1, 3).join('/'));
    }
  }
  return new Set(names);
}

async function choresOf(tree: CommittedTree): Promise<string> {
  const { scripts } = jsonIn(await tree.read('', 'package.json'));
  const targets: string[] = (await tree.read('', 'Makefile')).match(/^[\w-]+(?=:(?!=))/gm) ?? [];
  const listed = (title: string, names: string[]): string[] => {
    const chores = CHORES.filter((chore) => names.includes(chore));
    return chores.length ? [`${title} ${chores.join(', ')}`] : [];
  };
  const inPackage = listed('package.json scripts', Object.keys(scripts ?? {}));
  return [...inPackage, ...listed('make targets', targets)].join('; ');
}

function testHabits(tests: string[]): string {
  const placeOf = (path: string): string => {
    const [, above, folder] = /^(.*?\/)??(tests?|spec|e2e|__tests__)\//.exec(path) ?? [];
    if (!folder) return 'beside the code';
    return above ? `in ${folder}/ folders` : `in ${folder}/`;
  };
  const namings = tests.flatMap((path) => {
    const name = posix.basename(path);
    if (name.startsWith('test_')) return `test_*${posix.extname(name)}`;
    return /([._-](test|spec)|Tests?)\.\w+$/.exec(name)?.[0].replace(/^/, '*') ?? [];
  });
  const [places, names] = [commonest(tests.map(placeOf), 2, 0.2), commonest(namings, 2, 0.2)];
  return places.join(' and ') + (names.length ? `, named ${names.join(' or ')}` : '');
}

async function commitHabits(git: Git, commit: string): Promise<string> {
  const subjects = await git.list(['log', '-z', '-50', '--no-merges', '--format=%s', commit, '--']);
  const styles: [RegExp, string][] = [
    [
      /^(feat|fix|chore|docs|refactor|test|ci|build|perf|style)(\(.+\))?!?: /,
      'Conventional Commits',
    ],
    [/^\[?[A-Z]{2,}-\d+/, 'a ticket id first'],
    [/^[\w./-]+: /, '"area: summary"'],
    [/^\p{Lu}[^:]*$/u, 'a capitalised summary, with no prefix'],
    [/^\p{Ll}[^:]*$/u, 'a lower-case summary, with no prefix'],
  ];
  const isUsual = ([style]: [RegExp, string]): boolean =>
    subjects.filter((subject) => style.test(subject)).length >= Math.max(3, subjects.length * 0.6);
  return styles.find(isUsual)?.[1] ?? '';
}

/** What a newcomer should know of `commit`, by title. What cannot be told is left out. */
export async function projectFacts(
  git: Git,
  commit: string,
  config: Config,
): Promise<Record<string, string>> {
  const tree = await CommittedTree.of(git, commit);
  const detected = await detectToolchain(git, commit);
  const files = tree.filesIn('').filter((path) => !isDependencyFolder(path) && !isFixture(path));
  const code = files.filter((path) => languageOf(path) && !/(^|\/)vendor\//.test(path));
  const names = await namesInManifests(tree);
  const named = (tools: string[]): string[] => tools.filter((tool) => names.has(tool));
  const inRoot = files.filter((path) => !path.includes('/')).map((name) => name.replace(/^\./, ''));
  const styleTools = STYLE_TOOLS.filter(
    ([tool, file]) =>
      names.has(tool) ||
      inRoot.some((name) => name.startsWith(file) && !/\.(py|go|rs|md)$/.test(name)),
  ).map(([tool]) => tool);
  const languages = commonest(
    code.flatMap((path) => languageOf(path) ?? []),
    3,
    0.05,
  );
  const folders = files.flatMap(
    (path) => /^((packages|apps|crates)\/)?[^./][^/]*\//.exec(path)?.[0] ?? [],
  );
  const tests = testHabits(code.filter((path) => isTestFile(path, config)));
  const facts = {
    Stack: [...languages, ...named(LIBRARIES)].join(', '),
    'Set-up': commandList(config.setup ?? detected.setup),
    Checks: commandList(config.checks ?? detected.checks),
    'Other commands': await choresOf(tree),
    Layout: commonest(folders, 8).join(' '),
    Tests: [tests, ...named(TEST_TOOLS.split(' '))].filter(Boolean).join('; '),
    Style: [...(languages.includes('Go') ? ['gofmt'] : []), ...styleTools].join(', '),
    Commits: await commitHabits(git, commit),
    Guides: GUIDES.filter((name) => tree.has('', name)).join(', '),
  };
  return Object.fromEntries(
    Object.entries(facts)
      .filter(([, fact]) => fact)
      .map(([title, fact]) => [title, clipped(flattened(fact), FACT_BYTES)]),
  );
}
