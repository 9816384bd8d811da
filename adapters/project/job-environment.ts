import { delimiter, join, relative } from 'node:path';
import { sha256 } from '../store/texts.js';
import type { Project } from './project.js';

const FIRST_PORT = 20_000;
const PORTS_PER_SLOT = 100;
// The last range ends below 32768, where Linux begins to hand out ports by itself.
const RANGES = 127;

export function slotVariables(project: Project, slot: number): Record<string, string> {
  const range = (parseInt(sha256(project.id).slice(0, 6), 16) + slot) % RANGES;
  const firstPort = FIRST_PORT + range * PORTS_PER_SLOT;
  return {
    LIZA_SLOT: String(slot),
    LIZA_PORT_START: String(firstPort),
    LIZA_PORT_END: String(firstPort + PORTS_PER_SLOT - 1),
    COMPOSE_PROJECT_NAME: `liza-${project.id}-${slot}`,
  };
}

/**
 * Search paths that lead into the user's checkout, made to lead into `checkout`. Otherwise an
 * activated virtual environment or a PYTHONPATH would have the checks test the user's files.
 */
export function searchPathsFor({ root }: Project, checkout: string): Record<string, string> {
  const { VIRTUAL_ENV } = process.env;
  const paths: Record<string, string> = {};
  for (const name of ['PATH', 'NODE_PATH', 'PYTHONPATH', 'VIRTUAL_ENV']) {
    const entries = process.env[name]?.split(delimiter).flatMap((entry) => {
      if (!`${entry}/`.startsWith(`${root}/`)) return entry;
      const own = join(checkout, relative(root, entry));
      // Untracked tools, such as a compiler, exist only in the user's checkout.
      const mayHoldTools = name === 'PATH' && entry !== `${VIRTUAL_ENV}/bin`;
      return mayHoldTools ? [own, entry] : own;
    });
    if (entries) paths[name] = entries.join(delimiter);
  }
  return paths;
}
