import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { commandsFor, detectIn } from '#support/toolchain.js';

const manifest = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
const github = (steps, more = {}, job = {}) => ({
  '.github/workflows/ci.yml': stringify({
    on: ['push'],
    jobs: { main: { steps: steps.map((run) => (run.run ? run : { run })), ...job } },
    ...more,
  }),
});
const GO = { 'go.mod': 'module shop\n', 'shop.go': 'package shop\n' };
const checksOf = async (files) => (await commandsFor(files)).checks;

describe('checks that CI shows', () => {
  for (const [shape, files, checks] of [
    [
      'a script of an unusual name',
      {
        ...manifest({ test: 'mocha', 'fmt:check': 'prettier -c .' }),
        ...github(['npm ci', 'npm run fmt:check', 'npm test']),
      },
      ['npm run fmt:check', 'npm test'],
    ],
    [
      'a tool, with its folder and variables',
      {
        ...GO,
        ...github([{ run: 'go vet ./...', env: { CGO_ENABLED: 0 } }, 'go test -race ./...']),
      },
      ['CGO_ENABLED=0 go vet ./...', 'go test ./...'],
    ],
    ...[
      ['flake8 .', 'flake8 . --extend-exclude .venv'],
      ['flake8 --exclude=build .', 'flake8 --exclude=.venv,build .'],
      ['flake8 --extend-exclude docs .', 'flake8 --extend-exclude .venv,docs .'],
    ].map(([written, run]) => [
      `${written}, kept out of Liza's environment`,
      { 'setup.py': '', 'tests/test_shop.py': 'import pytest\n', ...github([written]) },
      [`.venv/bin/python -m ${run}`, '. .venv/bin/activate && python -m pytest'],
    ]),
    [
      'a GitLab job',
      {
        ...GO,
        '.gitlab-ci.yml': stringify({
          vet: { script: ['go vet ./...'] },
          ship: { stage: 'deploy', script: ['staticcheck ./...'] },
        }),
      },
      ['go vet ./...', 'go test ./...'],
    ],
    [
      "the project's own test script",
      { 'script/test': 'lua spec.lua', ...github(['script/test']) },
      ['script/test'],
    ],
    [
      'nothing that ships, rewrites or watches',
      {
        ...manifest({
          test: 'mocha',
          format: 'prettier --write .',
          compile: 'tsc --watch',
          release: 'npm publish',
        }),
        ...github(['npm run format', 'npm run compile', 'npm run release', 'npx eslint --fix .']),
      },
      ['npm test'],
    ],
    [
      "nothing with CI's own values, or that may fail",
      {
        ...GO,
        ...github([
          'go vet ${{ matrix.flags }}',
          { run: 'staticcheck .', 'continue-on-error': true },
        ]),
      },
      ['go test ./...'],
    ],
    [
      'nothing of a release, or of Windows',
      {
        ...GO,
        ...github(['go vet ./...'], { on: { push: { tags: ['v*'] } } }),
        '.github/workflows/w.yml': github(['go vet .'], {}, { 'runs-on': 'windows-latest' })[
          '.github/workflows/ci.yml'
        ],
      },
      ['go test ./...'],
    ],
    [
      'no linter that the tests run already',
      { ...manifest({ test: 'xo && ava', lint: 'xo' }), ...github(['npx xo', 'npm run lint']) },
      ['npm test'],
    ],
  ])
    it(shape, async () => assert.deepEqual(await checksOf(files), checks));

  it('put a build before the checks that need it, and otherwise last', async () => {
    const app = manifest({ test: 'mocha', lint: 'eslint .', build: 'tsc' });
    const { checks } = await detectIn({
      ...app,
      ...github(['npm run lint', 'npm run build', 'npm test']),
    });
    assert.deepEqual(
      checks.map(({ name, prepares }) => [name, prepares]),
      [
        ['lint', undefined],
        ['build', true],
        ['test', undefined],
      ],
    );
    assert.deepEqual(await checksOf(app), ['npm run lint', 'npm test', 'npm run build']);
  });
});

describe('detection of other tools', () => {
  for (const [shape, files, checks] of [
    [
      'Maven, once for all modules',
      { 'pom.xml': '', 'core/pom.xml': '', 'core/src/test/ATest.java': '', 'build.gradle': '' },
      ['mvn -B -ntp test'],
    ],
    [
      "Gradle's wrapper",
      { 'settings.gradle.kts': '', gradlew: '', 'app/src/test/ATest.kt': '' },
      ['./gradlew --no-daemon check'],
    ],
    [
      'a .NET solution',
      { 'Shop.sln': '', 'Shop.Specs/Shop.Specs.csproj': 'xunit' },
      ['dotnet test ./Shop.sln'],
    ],
    [
      'RSpec',
      { Gemfile: "gem 'rspec'", 'spec/a_spec.rb': '' },
      ['BUNDLE_PATH=vendor/bundle bundle exec rspec'],
    ],
    [
      'PHPUnit and a Composer script',
      { 'composer.json': '{"scripts":{"phpstan":"phpstan analyse"}}', 'phpunit.xml.dist': '' },
      ['composer run-script phpstan', 'vendor/bin/phpunit'],
    ],
    [
      'a justfile',
      { justfile: 'lint:\n  luacheck .\ntest: lint\n  busted\nbuild:\n  docker push x\n' },
      ['just lint', 'just test'],
    ],
    [
      'a Taskfile beside a module',
      {
        ...GO,
        'Taskfile.yml': stringify({
          tasks: { lint: { cmds: ['revive ./...'] }, test: { cmds: ['go test ./...'] } },
        }),
      },
      ['task lint', 'go test ./...'],
    ],
  ])
    it(shape, async () => assert.deepEqual(await checksOf(files), checks));
});
