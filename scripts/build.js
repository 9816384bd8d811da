import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT } from './prepare.js';

process.chdir(ROOT);

function failForTools(error) {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  // npm hands --global on to the install that should fetch a git dependency's build tools.
  fail(
    process.env._PACOTE_NO_PREPARE_
      ? 'npm cannot build a git URL that it installs globally. Use: npm install --global "$(npm pack --silent --allow-git=all URL)"'
      : "Liza's build tools are not installed. Run npm ci in its checkout, and try again.",
  );
}

const STAMP = 'dist/build-id';
const MANIFEST = 'oclif.manifest.json';
const sources = JSON.parse(readFileSync('tsconfig.json', 'utf8'))
  .include.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
  )
  .filter((file) => /\.tsx?$/.test(file))
  .sort();

const hash = createHash('sha256');
const recipe = ['package.json', 'package-lock.json', 'scripts/build.js', 'scripts/bundle.js'];
const page = readdirSync('web', { recursive: true })
  .filter((file) => /\.\w+$/.test(file))
  .map((file) => join('web', file))
  .sort();
for (const file of [...sources, ...page, ...recipe.filter(existsSync)]) {
  hash.update(file).update(readFileSync(file));
}
const buildId = hash.digest('hex').slice(0, 16);

if (![STAMP, MANIFEST].every(existsSync) || readFileSync(STAMP, 'utf8') !== buildId) {
  const { build } = await import('esbuild').catch(failForTools);
  rmSync('dist', { recursive: true, force: true });
  await build({ entryPoints: sources, outdir: 'dist', outbase: '.', target: 'node20' });

  const { default: ts } = await import('typescript');
  for (const fileName of sources.filter((file) => file.startsWith('api/'))) {
    const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(fileName, 'utf8'), {
      fileName,
    });
    if (diagnostics.length) throw new Error(`${fileName}: ${diagnostics[0].messageText}`);
    writeFileSync(join('dist', fileName.replace(/ts$/, 'd.ts')), outputText);
  }

  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(process.cwd(), 'dist/workflows/index.js'),
    workflowInterceptorModules: [join(process.cwd(), 'dist/workflows/interceptors.js')],
    logger: new DefaultLogger('ERROR'),
  });
  writeFileSync('dist/workflows.bundle.js', code);

  const { bundlePrograms } = await import('./bundle.js');
  await bundlePrograms();

  // With a manifest, oclif loads no command to list them or to show their help.
  const { Plugin, settings } = await import('@oclif/core');
  settings.enableAutoTranspile = false;
  const plugin = new Plugin({
    root: process.cwd(),
    ignoreManifest: true,
    errorOnManifestCreate: true,
  });
  await plugin.load();
  writeFileSync(MANIFEST, JSON.stringify(plugin.manifest));
  writeFileSync(STAMP, buildId);
}

// Bytecode serves one version of Node, so a build that is up to date may still lack this one's.
if (!readdirSync('dist/bundles').some((file) => file.includes(`.${process.version}-`)))
  execFileSync(process.execPath, ['scripts/save-bytecode.js'], { stdio: 'inherit' });
