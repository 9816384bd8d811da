// A scenario has an empty HOME and a short PATH, where Temporal can be neither found nor kept.
// So whatever runs scenarios loads this first, and gets it once, into the checkout.
import { join } from 'node:path';
import { fail, ROOT } from './prepare.js';

process.env.LIZA_HOME = join(ROOT, '.cache/liza');
const { ensureTemporalBinary } = await (process.argv.includes('--unit')
  ? (await import('tsx/esm/api')).tsImport('../worker/server/binary.ts', import.meta.url)
  : import('../dist/worker/server/binary.js'));

export const binary = await ensureTemporalBinary(console.error).catch(({ message }) =>
  fail(message),
);
process.env.LIZA_TEMPORAL_BIN = binary;
