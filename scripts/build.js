import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMP = 'dist/build-id';
const sources = ['domain', 'workflows', 'activities', 'worker', 'cli']
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith('.ts'))
  .sort();

const hash = createHash('sha256');
for (const file of [...sources, 'package.json']) hash.update(file).update(readFileSync(file));
const buildId = hash.digest('hex').slice(0, 16);

if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== buildId) {
  const { build } = await import('esbuild');
  rmSync('dist', { recursive: true, force: true });
  await build({ entryPoints: sources, outdir: 'dist', outbase: '.', target: 'node20' });

  if (existsSync('dist/workflows/index.js')) {
    const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
    const { code } = await bundleWorkflowCode({
      workflowsPath: join(process.cwd(), 'dist/workflows/index.js'),
      logger: new DefaultLogger('ERROR'),
    });
    writeFileSync('dist/workflows.bundle.js', code);
  }
  writeFileSync(STAMP, buildId);
}
