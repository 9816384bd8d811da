import { createRequire } from 'node:module';
import { packagePath } from './places.js';

/** Loads a part that few runs of a small program need. `scripts/bundle.js` makes it. */
export const loadPart = <Module>(name: string): Module =>
  createRequire(import.meta.url)(packagePath('dist', 'bundles', `${name}.cjs`)) as Module;
