// Liza starts many short processes, and finding and compiling a thousand modules would be most of
// their work. So each program is one file in dist/bundles, and the two large ones have bytecode.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'dist/bundles';
const SDK = ['activity', 'client', 'common', 'worker', 'workflow'].map(
  (name) => `@temporalio/${name}`,
);
const SDK_THREAD = './node_modules/@temporalio/worker/lib/workflow/workflow-worker-thread.js';

const plugin = (setup) => ({ name: 'liza', setup });

const keepModuleUrls = plugin(({ onLoad }) =>
  onLoad({ filter: /\/dist\/.*\.js$/ }, ({ path }) => {
    const file = `__dirname + ${JSON.stringify(`/${relative(FOLDER, path)}`)}`;
    const url = `require('node:url').pathToFileURL(${file}).href`;
    return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', () => url) };
  }),
);

// Apart, so that a command that only reads never opens it.
const sdkFromItsBundle = plugin(({ onResolve, onLoad }) => {
  onResolve({ filter: new RegExp(`^(${SDK.join('|')})$`) }, ({ path }) => ({
    path,
    namespace: 'sdk',
  }));
  onLoad({ filter: /./, namespace: 'sdk' }, ({ path }) => ({
    contents: `module.exports = loadBundle('temporal')['${path}']();`,
  }));
});

// It looks for the native library beside itself, so it stays where it was installed.
const installedNativeLoader = plugin(({ onResolve }) =>
  onResolve({ filter: /^\.\/common$/ }, ({ importer }) =>
    importer.endsWith('@temporalio/core-bridge/index.js')
      ? { path: '@temporalio/core-bridge/common.js', external: true }
      : undefined,
  ),
);

async function bundle(name, options) {
  const { metafile } = await build({
    bundle: true,
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    outfile: join(FOLDER, `${name}.cjs`),
    metafile: true,
    // Its default build loads its parts in a way that no bundler can follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    logLevel: 'error',
    plugins: [keepModuleUrls],
    ...options,
  });
  return Object.keys(metafile.inputs);
}

/** The form that `bin/load.js` runs. */
const inParts = (parts) => ({
  stdin: {
    resolveDir: '.',
    contents: Object.entries(parts)
      .map(([name, path]) => `module.exports['${name}'] = () => require('${path}');`)
      .join('\n'),
  },
  banner: { js: '(function (module, require, __filename, __dirname, loadBundle) {' },
  footer: { js: '})' },
  // The whole source is read at every start. Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
});

const quickWidths = plugin(({ onResolve }) =>
  onResolve({ filter: /^string-width$/ }, ({ importer }) =>
    /node_modules\/(ink|widest-line)\//.test(importer)
      ? { path: resolve('dist/cli/features/dashboard/view/width.js') }
      : undefined,
  ),
);

/** Ink loads only as an ES module. What the dashboard seldom needs goes into files of its own. */
const DASHBOARD = {
  entryPoints: {
    tui: 'dist/cli/features/dashboard/main.js',
    sidebar: 'dist/cli/features/workspace/sidebar/main.js',
    web: 'dist/cli/features/web/main.js',
  },
  ...{ format: 'esm', splitting: true, supported: {}, minifyWhitespace: true },
  ...{
    outfile: undefined,
    outdir: FOLDER,
    outExtension: { '.js': '.mjs' },
    chunkNames: 'tui-[hash]',
  },
  banner: {
    js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);
const __dirname = import.meta.dirname;
const loadBundle = (name) => require('../../bin/load.js').load(name);`,
  },
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  external: ['react-devtools-core', 'typescript'],
  plugins: [keepModuleUrls, sdkFromItsBundle, quickWidths],
};

/** What `liza web` sends to the browser, and the report's style. */
const PAGE = {
  entryPoints: { page: 'web/main.tsx', report: 'web/report/report.css' },
  ...{ platform: 'browser', target: 'es2022', format: 'esm', minify: true, plugins: [] },
  ...{ outfile: undefined, outdir: FOLDER },
  define: { 'process.env.NODE_ENV': '"production"' },
};

/** One wide character, as in a regular expression, would double the source's size in memory. */
function escapeWideCharacters(name) {
  const path = join(FOLDER, `${name}.cjs`);
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
}

function writeLicences(files) {
  const packages = new Set(
    files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const texts = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json')));
    const own = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const bodies = own.map((file) => readFileSync(join(folder, file), 'utf8'));
    return [`== ${name} ${version} (${license})`, ...bodies].join('\n\n');
  });
  writeFileSync(join(FOLDER, 'LICENSES.txt'), texts.join('\n\n'));
}

export async function bundlePrograms() {
  const commands = readdirSync('dist/cli/commands').map((file) => [
    `commands/${file}`,
    `./dist/cli/commands/${file}`,
  ]);
  const files = await Promise.all([
    bundle('agent', { entryPoints: ['dist/cli/agent/main.js'] }),
    bundle('hook', { entryPoints: ['dist/programs/hook/main.js'], minifyWhitespace: true }),
    bundle('acp', { entryPoints: ['dist/programs/acp/bridge.js'] }),
    bundle('runner', { entryPoints: ['dist/programs/runner/main.js'] }),
    bundle('meter', { entryPoints: ['dist/adapters/runs/meter.js'] }),
    bundle('markdown', { entryPoints: ['dist/domain/spec-section.js'] }),
    bundle('gateway', { entryPoints: ['dist/programs/network/gateway.js'] }),
    bundle('relay', { entryPoints: ['dist/programs/network/relay.js'] }),
    bundle('tui', DASHBOARD),
    bundle('page', PAGE),
    bundle('report', { entryPoints: ['web/report/page.tsx'], define: PAGE.define, minify: true }),
    bundle('liza', {
      ...inParts({
        cli: './dist/cli/main.js',
        worker: './dist/worker/worker-main.js',
        ...Object.fromEntries(commands),
      }),
      // oclif would use it to run commands from their source, which Liza turns off.
      external: ['typescript'],
      plugins: [keepModuleUrls, sdkFromItsBundle],
    }),
    bundle('temporal', {
      ...inParts({ ...Object.fromEntries(SDK.map((name) => [name, name])), thread: SDK_THREAD }),
      // Workflows are bundled already, so the SDK never asks for its bundler, and webpack.
      external: ['*/bundler.js'],
      plugins: [installedNativeLoader],
    }),
  ]);
  // The SDK's source-map library reads this from beside its own code.
  const reader = files.flat().find((file) => file.endsWith('source-map/lib/read-wasm.js'));
  copyFileSync(join(reader, '../mappings.wasm'), join(FOLDER, 'mappings.wasm'));
  writeLicences(files.flat());
  ['liza', 'temporal'].forEach(escapeWideCharacters);
}
