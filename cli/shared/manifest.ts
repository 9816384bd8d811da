import { readFileSync } from 'node:fs';
import type { Command, Interfaces } from '@oclif/core';
import { packagePath } from '../../adapters/system/places.js';

/** Every command as the build described it. Reading this loads none of them. */
export function describedCommands(): Command.Cached[] {
  const text = readFileSync(packagePath('oclif.manifest.json'), 'utf8');
  return Object.values((JSON.parse(text) as Interfaces.Manifest).commands);
}

export const shownFlags = (command?: Command.Cached): Command.Flag.Cached[] =>
  Object.values(command?.flags ?? {}).filter(({ hidden }) => !hidden);
