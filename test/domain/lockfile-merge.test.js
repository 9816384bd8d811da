import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mergeLockfile } from '#src/domain/lockfile-merge.js';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const each = (packages, print) =>
  Object.entries(packages)
    .sort()
    .map(([name, version]) => print(name, version));

/** Each gives the file for a set of packages with their versions. */
const FORMATS = {
  'web/package-lock.json': (packages) =>
    json({
      packages: Object.fromEntries(
        each(packages, (name, version) => [`node_modules/${name}`, { version }]),
      ),
    }),
  'yarn.lock': (packages) =>
    `# yarn lockfile v1\n\n\n${each(packages, (name, version) => `${name}@^1:\n  version "${version}"\n`).join('\n')}`,
  'pnpm-lock.yaml': (packages) =>
    `importers:\n\n  .:\n    dependencies:\n${each(packages, (name, version) => `      ${name}:\n        version: ${version}\n`).join('')}`,
  'Cargo.lock': (packages) =>
    [
      'version = 4\n',
      ...each(
        packages,
        (name, version) => `[[package]]\nname = "${name}"\nversion = "${version}"\n`,
      ),
      `[[package]]\nname = "zzz"\ndependencies = [\n${each(packages, (name) => ` "${name}",\n`).join('')}]\n`,
    ].join('\n'),
};

describe('mergeLockfile', () => {
  for (const [path, print] of Object.entries(FORMATS)) {
    const merge = (...sides) => mergeLockfile(path, sides.map(print));

    it(`gives the ${path} that has the additions of both sides`, () => {
      const some = fc
        .subarray([...'abcdxy'])
        .map((names) => Object.fromEntries(names.map((name) => [name, '1.0'])));
      fc.assert(
        fc.property(some, some, (ours, theirs) => {
          const base = { m: '1.0' };
          const merged = merge(base, { ...base, ...ours }, { ...base, ...theirs });
          assert.equal(merged, print({ ...base, ...ours, ...theirs }));
        }),
        { seed: 1, numRuns: 200 },
      );
    });

    it(`keeps a raised version and a removal in ${path}, with its line ends`, () => {
      const sides = [
        { a: '1.0', b: '1.0' },
        { a: '1.1', b: '1.0' },
        { a: '1.0', c: '1.0' },
      ];
      const crlf = (packages) => print(packages).replaceAll('\n', '\r\n');
      assert.equal(mergeLockfile(path, sides.map(crlf)), crlf({ a: '1.1', c: '1.0' }));
    });

    it(`leaves two versions of one package in ${path} to an agent`, () => {
      const kept = { m: '1.0' };
      assert.equal(merge({ a: '1.0' }, { a: '1.1' }, { a: '1.2' }), undefined);
      assert.equal(merge(kept, { ...kept, a: '1.1' }, { ...kept, a: '1.2' }), undefined);
      assert.equal(merge({ ...kept, a: '1.0' }, { ...kept, a: '1.1' }, kept), undefined);
    });
  }

  it('leaves a file that is damaged or laid out by hand', () => {
    for (const ours of ['{', '{ "a": 1, "b": 2 }\n'])
      assert.equal(
        mergeLockfile('package.json', [json({ a: 1 }), ours, json({ a: 1, c: 3 })]),
        undefined,
      );
  });
});
