import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

const FILE = fileURLToPath(new URL('recorded.json.br', import.meta.url));

/** The runs, and the engine version that made them. */
export const savedSet = async () => JSON.parse(brotliDecompressSync(await readFile(FILE)));

export async function saveSet(set) {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  await writeFile(FILE, brotliCompressSync(JSON.stringify(set), { params }));
  return FILE;
}
