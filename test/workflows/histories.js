import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

const FOLDER = fileURLToPath(new URL('histories', import.meta.url));

/** Each set is one file, `format-<store format>/<release>.json.br`. */
export async function savedSets() {
  const names = (await readdir(FOLDER, { recursive: true })).filter((name) => name.endsWith('.br'));
  const read = async (name) => JSON.parse(brotliDecompressSync(await readFile(join(FOLDER, name))));
  return Promise.all(names.map(async (name) => ({ name, runs: await read(name) })));
}

export async function saveSet({ format, release }, runs) {
  const file = join(FOLDER, `format-${format}`, `${release}.json.br`);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, brotliCompressSync(JSON.stringify(runs), { params }));
  return file;
}
