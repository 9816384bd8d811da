import { shellWord } from '../../domain/engine/text.js';
import { decodeJson } from '../../domain/json.js';
import { CommittedTree, isInside } from './committed-tree.js';
import { CHECK_KINDS, type CheckKind, type Package, type PackageCheck } from './package.js';
import { canFail, isUnsafe } from './recipes.js';

// Maven, Gradle, .NET, Ruby and PHP. Each tool finds the modules under its own folder.

type Finder = (
  tree: CommittedTree,
  folder: string,
) => Promise<Omit<Package, 'ecosystem' | 'folder'>>;

const has = (tree: CommittedTree, folder: string, pattern: RegExp): boolean =>
  tree.filesIn(folder).some((path) => pattern.test(path));

const testsOrBuild = (hasTests: boolean, test: string, build: string): Package['checks'] =>
  hasTests ? { test: { run: test } } : { build: { run: build } };

const maven: Finder = (tree, folder) => {
  // A wrapper pins the version, but only with its settings.
  const tool =
    tree.has(folder, 'mvnw') && tree.has(folder, '.mvn/wrapper/maven-wrapper.properties')
      ? './mvnw'
      : 'mvn';
  return Promise.resolve({
    checks: testsOrBuild(
      has(tree, folder, /(^|\/)src\/test\//),
      `${tool} -B -ntp test`,
      `${tool} -B -ntp compile`,
    ),
  });
};

const gradle: Finder = (tree, folder) => {
  const tool = `${tree.has(folder, 'gradlew') ? './gradlew' : 'gradle'} --no-daemon`;
  return Promise.resolve({
    checks: testsOrBuild(
      has(tree, folder, /(^|\/)src\/\w*[tT]est\//),
      `${tool} check`,
      `${tool} assemble`,
    ),
  });
};

const dotnet: Finder = async (tree, folder) => {
  const files = tree.filesIn(folder);
  const here = files.filter((path) => /^[^/]+\.(slnx?|[cfv][sb]proj)$/.test(path));
  const target = shellWord(`./${here.find((name) => /\.slnx?$/.test(name)) ?? here[0]}`);
  const projects = await Promise.all(
    files.filter((path) => /proj$/.test(path)).map((path) => tree.read(folder, path)),
  );
  const hasTests = projects.some((text) => /Test\.Sdk|xunit|NUnit|MSTest/i.test(text));
  return {
    setup: `dotnet restore ${target}`,
    checks: testsOrBuild(hasTests, `dotnet test ${target}`, `dotnet build ${target}`),
  };
};

const ruby: Finder = async (tree, folder) => {
  const bundled = (command: string): PackageCheck => ({
    run: `BUNDLE_PATH=vendor/bundle bundle exec ${command}`,
  });
  const checks: Package['checks'] = {};
  const gems = (
    await Promise.all(
      tree
        .filesIn(folder)
        .filter((path) => /^(Gemfile|[^/]+\.gemspec)$/.test(path))
        .map((path) => tree.read(folder, path)),
    )
  ).join('\n');
  if (has(tree, folder, /^spec\/.*_spec\.rb$/) && /rspec/.test(gems))
    checks.test = bundled('rspec');
  else if (has(tree, folder, /^(test|spec)\/.*\.rb$/) && tree.has(folder, 'Rakefile'))
    checks.test = bundled(tree.has(folder, 'bin/rails') ? 'rails test' : 'rake test');
  if (tree.has(folder, '.rubocop.yml') && /rubocop/.test(gems)) checks.lint = bundled('rubocop');
  return { setup: 'BUNDLE_PATH=vendor/bundle bundle install', checks };
};

const COMPOSER_SCRIPTS: Partial<Record<CheckKind, string[]>> = {
  lint: ['lint', 'cs', 'phpcs'],
  types: ['phpstan', 'psalm', 'analyse', 'analyze'],
  test: ['test', 'tests'],
};

const php: Finder = async (tree, folder) => {
  const { scripts = {} } =
    decodeJson<{ scripts?: Record<string, string | string[]> }>(
      await tree.read(folder, 'composer.json'),
    ) ?? {};
  const checks: Package['checks'] = has(tree, folder, /^phpunit(\.dist)?\.xml(\.dist)?$/)
    ? { test: { run: 'vendor/bin/phpunit' } }
    : {};
  for (const kind of CHECK_KINDS) {
    const isFit = (text: string): boolean => canFail(text) && (kind === 'test' || !isUnsafe(text));
    const script = COMPOSER_SCRIPTS[kind]?.find((name) =>
      isFit([scripts[name] ?? []].flat().join('\n')),
    );
    if (script) checks[kind] = { run: `composer run-script ${script}` };
  }
  return { setup: 'composer install --no-interaction', checks };
};

const FINDERS: [ecosystem: string, manifest: RegExp, Finder][] = [
  ['maven', /^pom\.xml$/, maven],
  ['gradle', /^(build|settings)\.gradle(\.kts)?$/, gradle],
  ['dotnet', /\.(slnx?|[cfv][sb]proj)$/, dotnet],
  ['ruby', /^Gemfile$/, ruby],
  ['php', /^composer\.json$/, php],
];

export async function otherPackages(tree: CommittedTree): Promise<Package[]> {
  const names = [...new Set(tree.filesIn('').map((path) => path.slice(path.lastIndexOf('/') + 1)))];
  const packages: Package[] = [];
  for (const [ecosystem, manifest, find] of FINDERS) {
    // A project with both builds the same code twice.
    const owners = ecosystem === 'gradle' ? packages.map(({ folder }) => folder) : [];
    for (const folder of tree.packageFolders(...names.filter((name) => manifest.test(name)))) {
      if (owners.some((owner) => owner === folder || isInside(folder, owner))) continue;
      const found = await find(tree, folder);
      if (!Object.keys(found.checks).length) continue;
      owners.push(folder);
      packages.push({ ecosystem, folder, ...found });
    }
  }
  return packages;
}
