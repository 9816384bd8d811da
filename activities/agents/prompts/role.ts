import { readdirSync } from 'node:fs';
import {
  bullets,
  clipped,
  fill,
  oneLine,
  paragraphs,
  titled,
  type PromptPart,
} from '../../../domain/prompt-text.js';
import type { Operation } from '../../../domain/requests/operations.js';
import type { Role } from '../../../domain/engine/role-pair.js';
import { packSkillPath, packSkillsOf } from '../../../adapters/packs/skills.js';
import type { Step } from '../../../adapters/runs/step.js';
import { contract, contractTable } from '../../../adapters/system/contracts.js';
import { packagePath } from '../../../adapters/system/places.js';
import { contractText, type Frame } from './contract.js';
import { skillPath } from './skills.js';

const DESCRIPTION_BYTES = 500;
const NAMES_BYTES = 300;
const SKILLS_BYTES = 500;
const PACK_SKILL_BYTES = 200;

/** A command as a prompt shows it. Findings are submitted with no commit. */
type Usage = Operation | 'submit-findings';

const commands = contractTable<Record<Usage, string>>('commands.yaml');

function craftOf({ settings }: Step, { name, description = '' }: Role): string {
  const { prompts = {} } = settings;
  if (Object.hasOwn(prompts, name)) return prompts[name]?.trim() ?? '';
  const isBuiltIn = readdirSync(packagePath('contracts', 'roles')).includes(`${name}.md`);
  return paragraphs([
    clipped(description, DESCRIPTION_BYTES),
    isBuiltIn && contract('roles', `${name}.md`).trim(),
  ]);
}

function readingOf({ settings }: Step, { name }: Role): PromptPart[] {
  const { skills = [], 'mandatory-docs': docs = [] } = settings.pipeline?.roles[name] ?? {};
  const { packs = [] } = settings;
  const brought = packSkillsOf(packs, name);
  const places = [...new Set([...brought, ...skills])].map(
    (skill) => packSkillPath(packs, skill) ?? skillPath(skill) ?? `${skill}, if you have it`,
  );
  const room = SKILLS_BYTES + PACK_SKILL_BYTES * brought.length;
  return [
    ...packs.map(({ prompts }) => Object.hasOwn(prompts, name) && prompts[name]),
    titled('Read these before you start:', bullets(docs, NAMES_BYTES)),
    titled('Skills, to read when you need one:', bullets(places, room)),
  ];
}

/** How every prompt of a role begins. It names no task, so a provider can cache it. */
export function roleText(
  step: Step,
  role: Role,
  { frame, operations, proof = '' }: { frame: Frame; operations: Usage[]; proof?: string },
): string {
  return fill(contract('frames', `${frame}.md`), {
    role: oneLine(role.displayName, 100),
    craft: paragraphs([craftOf(step, role), ...readingOf(step, role)]),
    contract: contractText(frame, step.settings),
    commands: operations.map((operation) => `- ${commands()[operation].trim()}`).join('\n'),
    proof,
  });
}
