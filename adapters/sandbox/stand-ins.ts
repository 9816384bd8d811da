import { lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../system/places.js';
import { overlayWorkOf } from './bubblewrap.js';
import { ruleOver, type SettledRule, standInFor, type View } from './rules.js';
import { hasMounts } from './user-places.js';

/** Makes the folders on the way real ones. An earlier job may have left a link there, to lead Liza astray. */
function clearWay(rules: SettledRule[], path: string): string | undefined {
  const [root, place] = [ruleOver(rules, dirname(path))?.standIn, standInFor(rules, path)];
  if (!root || !place) return undefined;
  let folder = root;
  for (const name of dirname(place).slice(root.length).split('/').filter(Boolean)) {
    folder = join(folder, name);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
  rmSync(place, { recursive: true, force: true });
  return place;
}

/** Makes the folders that stand in for others, with the links that the job must find in them. */
export function prepareStandIns({ rules, links }: View): void {
  const present = rules.filter(({ kind }) => kind !== 'missing');
  for (const { standIn, layers, kind } of present) {
    if (!standIn || kind !== 'folder') continue;
    mkdirSync(standIn, { recursive: true });
    if (layers) mkdirSync(overlayWorkOf(standIn), { recursive: true });
  }
  for (const { path, standIn, access } of present) {
    const place = clearWay(rules, path);
    if (place && !hasMounts && access !== 'hidden') symlinkSync(standIn ?? path, place);
  }
  for (const { path, target } of links) {
    const place = clearWay(rules, path);
    if (place) symlinkSync(hasMounts ? target : path, place);
  }
}

/** Without mounts, variables such as HOME are what leads a job to the stand-ins. */
export function leadingToStandIns(
  env: Record<string, string>,
  rules: SettledRule[],
): Record<string, string> {
  const lead = (value: string): string => {
    const over = rules.findLast(({ given, kind }) => kind !== 'missing' && isInside(value, given));
    return over?.standIn ? over.standIn + value.slice(over.given.length) : value;
  };
  const entries = Object.entries(env);
  return Object.fromEntries(entries.map(([name, it]) => [name, it.includes(':') ? it : lead(it)]));
}
