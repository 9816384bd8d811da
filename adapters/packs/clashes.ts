import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { configError } from '../../domain/engine/errors.js';
import type { Pipeline } from '../../domain/input/pipeline/pipeline.js';
import type { Pack } from '../../domain/pack.js';
import { GATE_NAMES } from '../../domain/review/gates.js';
import type { Check } from '../../domain/settings.js';
import { quoted } from '../../domain/wording.js';
import { BUILT_IN_PIPELINES, PIPELINE_ADDITIONS, PIPELINE_FILE } from '../project/user-config.js';
import { listFolder } from '../system/files.js';
import { lizaHome, packagePath } from '../system/places.js';
import { isSkillCopy } from './skill-copies.js';

type Kind = 'role' | 'skill' | 'pipeline' | 'addition' | 'gate';
type Claim = [kind: Kind, names: readonly string[], owner: string];

interface Own {
  root: string;
  pipeline: Pipeline;
  checks: Check[];
}

const SKILL_FOLDERS = ['.agents', '.claude', '.codex', '.gemini'];

export const builtInRoles = async (): Promise<string[]> =>
  (await listFolder(packagePath('contracts', 'roles'))).map((file) => basename(file, '.md'));

async function ownSkills(folder: string): Promise<Claim> {
  const names: string[] = [];
  for (const name of await listFolder(folder)) {
    const skill = join(folder, name);
    if (existsSync(join(skill, 'SKILL.md')) && !(await isSkillCopy(skill))) names.push(name);
  }
  return ['skill', names, `your own skill in ${folder}`];
}

async function earlierClaims({ root, pipeline, checks }: Own): Promise<Claim[]> {
  const ownRoles = Object.keys(pipeline.roles).filter((it) => pipeline.roles[it]?.['prompt-file']);
  const skillHomes = [lizaHome(), ...SKILL_FOLDERS.map((folder) => join(root, folder))];
  return [
    ['role', await builtInRoles(), 'a built-in role'],
    ['role', ownRoles, `your own role, which has a prompt-file in ${PIPELINE_FILE}`],
    ['skill', await listFolder(packagePath('contracts', 'skills')), 'a built-in skill'],
    ...(await Promise.all(skillHomes.map((home) => ownSkills(join(home, 'skills'))))),
    ['pipeline', BUILT_IN_PIPELINES, 'a built-in pipeline'],
    ['addition', PIPELINE_ADDITIONS, 'a built-in addition'],
    ['gate', GATE_NAMES, 'a built-in gate'],
    ['gate', checks.map(({ name }) => name), "one of the project's checks"],
  ];
}

const namesIn = (pack: Pack): [Kind, string[]][] => [
  ['role', Object.keys(pack.roles)],
  ['skill', Object.keys(pack.skills)],
  ['pipeline', Object.keys(pack.pipelines)],
  ['addition', Object.keys(pack.additions)],
  ['gate', pack.gates.map(({ name }) => name)],
];

/** A pack only adds: it can take the place of nothing. Letter case makes no difference. */
export async function assertNoClashes(packs: Pack[], own: Own): Promise<void> {
  if (!packs.length) return;
  const claims = await earlierClaims(own);
  for (const pack of packs) {
    for (const [kind, names] of namesIn(pack)) {
      for (const name of names) {
        const isSame = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
        const [, , owner] = claims.find(([of, taken]) => of === kind && taken.some(isSame)) ?? [];
        if (owner) {
          throw configError(
            `The ${kind} ${quoted(name)} of the pack ${pack.name} has the name of ${owner}. Rename one of them, or do without the pack.`,
          );
        }
        claims.push([kind, [name], `one in the pack ${pack.name}`]);
      }
    }
  }
}
