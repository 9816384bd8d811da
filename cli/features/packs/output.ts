import { packFolder } from '../../../adapters/system/places.js';
import type { Pack, PackEntry, PackGate } from '../../../domain/pack.js';
import { indent } from '../../output/terminal.js';

function gateLines({ name, run, pairs, paths, advisory }: PackGate): string {
  const terms = [
    pairs && `for ${pairs.join(', ')}`,
    paths && `on changes to ${paths.join(', ')}`,
    advisory && 'advisory',
  ].filter(Boolean);
  return indent(`${name}${terms.length ? ` (${terms.join('; ')})` : ''}\n${indent(run)}`);
}

export function describePack(pack: Pack, { source, pin }: PackEntry): string {
  const line = (title: string, names: string[]): string[] =>
    names.length ? [`${title}: ${names.join(', ')}`] : [];
  const skills = Object.entries(pack.skills).map(([name, roles]) =>
    roles.length ? `${name} (for ${roles.join(', ')})` : name,
  );
  const details = [
    `From: ${source}${pin ? ` at ${pin}` : ''}`,
    `Files: ${packFolder(pack)}`,
    ...line('Roles', Object.keys(pack.roles)),
    ...line('Adds to the prompts of', Object.keys(pack.prompts)),
    ...line('Skills', skills),
    ...line('Pipelines (liza init --pipeline NAME)', Object.keys(pack.pipelines)),
    ...line('Additions (liza init --with NAME)', Object.keys(pack.additions)),
    pack.gates.length ? 'Commands that it runs on submissions:' : 'It runs no commands.',
    ...pack.gates.map(gateLines),
  ];
  const title = [pack.name, pack.description].filter(Boolean).join(': ');
  return `${title}\n${indent(details.join('\n'))}`;
}

export const packRow = (pack: Pack, entry: PackEntry): object => ({
  name: pack.name,
  description: pack.description,
  ...entry,
  folder: packFolder(pack),
  roles: Object.keys(pack.roles),
  prompts: Object.keys(pack.prompts),
  skills: Object.keys(pack.skills),
  pipelines: Object.keys(pack.pipelines),
  additions: Object.keys(pack.additions),
  gates: pack.gates.map(({ timeoutMs, ...gate }) => ({ ...gate, timeout_ms: timeoutMs })),
});
