import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../domain/settings.js';
import { isNamedAsTest } from '../../domain/test-names.js';
import { isManifest } from './manifests.js';

// On some disks a name in another letter case is the same file.
const named = (...globs: string[]): ((path: string) => boolean) =>
  picomatch(
    globs.flatMap((line) => line.split(' ')).map((glob) => `**/${glob}`),
    { dot: true, nocase: true },
  );

const FIXTURE = /(^|\/)(_*(fixtures?|snapshots?)_*|testdata|golden)\//;
const SCRIPT = /\.(rb|sh|bash|bats|kt|scala|cs|php|swift|exs?|c|cc|cpp|h|hpp|dart|lua|pl|t)$/;
const NOTES =
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|NEWS|HISTORY|CODEOWNERS)([.-][A-Z\d]+)*(\.(md|rst|txt))?$|(^|\/)\.(gitignore|gitkeep|mailmap|editorconfig)$/;
const DOCS =
  /\.(md|mdx|rst|adoc)$|^(?!.*(requirements|constraints|CMakeLists)).*\.txt$|(^|\/)(docs?|man|changelog\.d)\/.*\.(txt|html|css|png|jpe?g|gif|svg|pdf|\d)$/i;

/** A test, or a file that only tests use. */
export const isTestFile = (path: string, { gates }: Config): boolean =>
  picomatch.isMatch(path, gates.testFiles, { dot: true }) ||
  (isNamedAsTest(path) &&
    !NOTES.test(path) &&
    !/(^|\/)(spec|docs?)\/.*\.(md|rst)$|^\.github\//.test(path));

/** Of test files: what tests read, whatever language it is in. */
export const isFixture = (path: string): boolean => FIXTURE.test(path);

/** Of test files: code in a language that Liza compares line by line. */
export const isScript = (path: string): boolean => SCRIPT.test(path);

export const isDocumentation = (path: string): boolean => NOTES.test(path) || DOCS.test(path);

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|sql|zig|hs|ml|clj|erl|r|jl|ps1|tf)$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|ico|svg|pdf|docx?|odt|markdown|org|mmd|puml|drawio)$/i;

/** A program's text, by its name. */
export const isSource = (path: string): boolean => SOURCE.test(path) || SCRIPT.test(path);

/** All but prose and pictures: settings and data can break a program too. */
export const isCode = (path: string): boolean => !isDocumentation(path) && !MEDIA.test(path);

const AROUND_THE_CODE = named(
  '*.gradle{,.kts} gradle{,/**,.properties} *{.,-}lock{,.json,.yaml,b} *requirements*.in requirements/*.in MANIFEST.in',
  '*.d.{ts,mts,cts} *.pyi py.typed *.{css,scss,less} {*.,}Dockerfile{,.*} {docker-,}compose*.y{a,}ml justfile *.nix',
);
// A package of that name deeper in the source is the product's own code.
const BESIDE_THE_CODE =
  /^((packages|crates)\/[^/]+\/)?(_?examples?|demos?|docs?|website|bench(es|marks?)?|fuzz|dist|\.[^/]+)\/|(^|\/)\.[^/]+$/;

/** Dependencies, packaging, type declarations, styles, pictures, examples and the settings of tools. */
export const isBeyondUnitTests = (path: string): boolean =>
  isManifest(path) || AROUND_THE_CODE(path) || BESIDE_THE_CODE.test(path) || MEDIA.test(path);

/** What `go test ./...` never enters, by its name. */
export const isSkippedByGo = (path: string): boolean =>
  /(^|\/)(\.|_(?!_)|(vendor|testdata)\/)/.test(path);

/** Other runners skip `node_modules`, and a system's name in a Go file's is a build constraint. */
const isSkipped = (path: string): boolean =>
  isSkippedByGo(path) ||
  /(^|\/)node_modules\/|_(windows|darwin|plan9|js|wasm|arm|386)_test\.go$/.test(path);

/** Test files of one family are found by the same runner, so a test may move between them. */
export function familyOf(path: string): string {
  const name = posix.basename(path);
  if (name.endsWith('.go')) return `go ${name.endsWith('_test.go')} ${isSkipped(path)}`;
  if (name.endsWith('.rs')) return `rust ${/(^|\/)tests\/.*\//.test(path)}`;
  if (name.endsWith('.java'))
    return `java ${/^Test|Test(s|Case)?\.java$/.test(name)} ${path.includes('src/test/java/')}`;
  const affix = /^test[_-]|[._-](test|spec)(?=\.)/.exec(name)?.[0] ?? '';
  const root = /^(.*?\/)??(tests?|spec|e2e)\//.exec(path)?.[0] ?? '';
  return `${root} ${affix} ${posix.extname(name)} ${isSkipped(path)}`;
}

/** What steers Liza, or the agents that it runs in a checkout. */
export const isGuardrail = named(
  '.liza/** GUARDRAILS.md CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md QWEN.md',
  '.{claude,codex,gemini,opencode,cursor,qwen,agents,windsurf}/** .mcp.json opencode.{json,jsonc}',
  '.{cursorrules,windsurfrules,clinerules,geminiignore} .aider.conf.yml copilot-instructions.md',
);

/** What sets up the test runner, or the tool that starts it. */
export const isRunnerConfig = named(
  '{jest,vitest,playwright,cypress,ava,karma,wdio}.{config,conf,workspace,setup}.* .mocharc* mocha.opts',
  '.{nycrc,c8rc,taprc}* .npmrc .yarnrc* bunfig.toml {,.}pytest.{ini,toml} tox.{ini,toml} noxfile.py',
  '.coveragerc {site,user}customize.py *.pth .cargo/config{,.toml} nextest.toml .rspec phpunit.xml*',
);

/** What sets up linters, type checkers and CI. */
export const isCheckConfig = named(
  'eslint.config.* .eslintrc* .eslintignore biome.json{,c} .oxlintrc* .prettierrc* .prettierignore',
  'prettier.config.* {ts,js}config{,.*}.json {,.}ruff.toml .flake8 {,.}pylintrc {,.}mypy.ini',
  'pyrightconfig.json .golangci.* staticcheck.conf {,.}{clippy,rustfmt}.toml .rubocop.yml',
  '.github/{workflows,actions}/** .gitlab-ci.yml .{circleci,buildkite,ci,husky}/** .travis.yml',
  'Jenkinsfile azure-pipelines.yml {,.}appveyor.yml .pre-commit-config.yaml {,.}codecov.yml',
);

/** A module that Python would import in place of the test runner. */
export const shadowsRunner = (path: string): boolean =>
  /^((src|tests?)\/)?(_?pytest|unittest|pluggy)(\.py|\/__(init|main)__\.py)$/.test(path);
