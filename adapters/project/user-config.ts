import { realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { configError, LizaError, messageOf } from '../../domain/engine/errors.js';
import { parseConfig } from '../../domain/input/config/config.js';
import { type PipelinePart, withAdditions } from '../../domain/input/pipeline/additions.js';
import { parsePipeline, type Pipeline } from '../../domain/input/pipeline/pipeline.js';
import type { Pack } from '../../domain/pack.js';
import type { Config } from '../../domain/settings.js';
import { quoted, suggestion } from '../../domain/wording.js';
import { YamlDocument } from '../../domain/yaml/document.js';
import { isMapping } from '../../domain/yaml/values.js';
import { listFolder } from '../system/files.js';
import { packagePath, packFolder } from '../system/places.js';
import { readUserFile } from '../system/user-file.js';

export const CONFIG_FILE = '.liza/config.yaml';
export const PIPELINE_FILE = '.liza/pipeline.yaml';
export const BUILT_IN_PIPELINES = ['pair', 'plan-and-code', 'full'];
export const PIPELINE_ADDITIONS = ['security-audit', 'sprint-analyzer'];

const MAX_PROMPT_BYTES = 8 * 1024;
const MAX_FILE_BYTES = 1024 * 1024;

/** Ignoring `config.yml` would run the project on defaults that the user believes they changed. */
async function readOwnFile(root: string, file: string): Promise<string | undefined> {
  const text = await readUserFile(join(root, file), MAX_FILE_BYTES);
  if (text !== undefined) return text;
  const misnamed = (await listFolder(join(root, '.liza'))).find(
    (name) => `.liza/${name.toLowerCase().replace(/\.yml$/, '.yaml')}` === file,
  );
  if (!misnamed) return undefined;
  throw configError(`Liza does not read .liza/${misnamed}. Rename it to ${file}.`);
}

export const readConfig = async (root: string): Promise<Config> =>
  parseConfig((await readOwnFile(root, CONFIG_FILE)) ?? '', CONFIG_FILE);

/** The keys at the top of the config, which its defaults would hide. */
export async function writtenKeys(root: string): Promise<string[]> {
  const text = (await readOwnFile(root, CONFIG_FILE)) ?? '';
  const { value } = new YamlDocument(text, CONFIG_FILE, 'config');
  return isMapping(value) ? Object.keys(value).filter((key) => value[key] !== null) : [];
}

async function partNamed(
  kind: 'pipeline' | 'addition',
  name: string,
  packs: Pack[],
): Promise<PipelinePart> {
  const [names, folder] =
    kind === 'pipeline' ? [BUILT_IN_PIPELINES, ''] : [PIPELINE_ADDITIONS, 'additions'];
  const parts = [
    ...names.map((name) => ({
      name,
      label: `the built-in ${kind} ${name}`,
      path: packagePath('pipelines', folder, `${name}.yaml`),
    })),
    ...packs.flatMap((pack) =>
      Object.entries(pack[`${kind}s`]).map(([name, { file }]) => ({
        name,
        label: `the ${kind} ${name} of the pack ${pack.name}`,
        path: join(packFolder(pack), file),
      })),
    ),
  ];
  const part = parts.find((each) => each.name === name);
  if (part) return { label: part.label, text: (await readUserFile(part.path)) ?? '' };
  const known = parts.map((each) => each.name);
  const what = kind === 'pipeline' ? 'built-in pipeline' : 'pipeline addition';
  const message = `There is no ${what} ${quoted(name)}. ${suggestion(name, known)}`;
  throw new LizaError('pipeline_config', message);
}

/** The text of a pipeline that Liza ships or a pack brings, with the additions merged in. */
export async function builtInPipeline(
  name = 'pair',
  additions: string[] = [],
  packs: Pack[] = [],
): Promise<string> {
  const stock = await partNamed('pipeline', name, packs);
  const more = [...new Set(additions)].map((addition) => partNamed('addition', addition, packs));
  return withAdditions(stock, await Promise.all(more));
}

/** Undefined if the project has no pipeline of its own. */
export const readPipelineText = (root: string): Promise<string | undefined> =>
  readOwnFile(root, PIPELINE_FILE);

export const readPipeline = async (root: string): Promise<Pipeline> =>
  parsePipeline((await readPipelineText(root)) ?? (await builtInPipeline()), PIPELINE_FILE);

/** The text of a `prompt-file`, or the problem with it, in words that go on from the key's name. */
export async function readPrompt(
  root: string,
  file: string,
): Promise<{ text: string } | { problem: string }> {
  const refused = (why: string): { problem: string } => ({ problem: `is ${quoted(file)}, ${why}` });
  const top = await realpath(root);
  const written = resolve(top, file.replaceAll('\\', '/'));
  const path = await realpath(written).catch(() => written);
  if (isAbsolute(file) || relative(top, path).split(sep)[0] === '..') {
    return refused(
      "which is not a path inside the repository. Write it from the repository's root.",
    );
  }
  try {
    const text = (await readUserFile(path, MAX_PROMPT_BYTES))?.trim();
    if (text === undefined)
      return refused("but there is no such file. Paths start at the repository's root.");
    return text ? { text } : refused("which is empty. Write the role's instructions in it.");
  } catch (error) {
    return refused(`but ${messageOf(error)}`);
  }
}

/** By role, the text of its `prompt-file`. */
export async function readPrompts(
  root: string,
  pipeline: Pipeline,
): Promise<Record<string, string>> {
  const prompts: Record<string, string> = {};
  for (const [role, { 'prompt-file': file }] of Object.entries(pipeline.roles)) {
    if (file === undefined) continue;
    const prompt = await readPrompt(root, file);
    if ('problem' in prompt) {
      const message = `The prompt-file of the pipeline's role ${role} ${prompt.problem}`;
      throw new LizaError('pipeline_config', message);
    }
    prompts[role] = prompt.text;
  }
  return prompts;
}
