import { parse, TomlError } from 'smol-toml';
import { BUILT_IN_PROVIDERS } from '../../../adapters/providers/index.js';
import { workspacePath } from '../../../adapters/system/places.js';
import { readUserFile } from '../../../adapters/system/user-file.js';
import { configError } from '../../../domain/engine/errors.js';
import { named, oneOf, oneOrMore, section, text } from '../../../domain/input/fields.js';
import type { Preferences } from './routing.js';

const LARGEST_BYTES = 64 * 1024;

const agent = oneOf(...BUILT_IN_PROVIDERS.map(({ name }) => name));
const [maybeAgent, model] = [agent.optional(), text.optional()];

const Written = section({
  preference: oneOrMore(agent).default([]),
  kinds: section({
    review: maybeAgent,
    investigation: maybeAgent,
    visual_ui: maybeAgent,
    implementation: maybeAgent,
  }),
  models: named(section({ small: model, medium: model, large: model })).default({}),
});

export async function readPreferences(): Promise<Preferences> {
  const path = workspacePath('router.toml');
  try {
    // lisa's thresholds are for the scores of a model, which these rules do not have.
    const { thresholds, ...written } = parse((await readUserFile(path, LARGEST_BYTES)) ?? '');
    const { data, error } = Written.safeParse(structuredClone(written));
    const stranger = Object.keys(data?.models ?? {}).find((name) => !agent.safeParse(name).success);
    if (data && !stranger) return data;
    const [{ path: keys = ['models', stranger], message = 'is no agent.' } = {}] =
      error?.issues ?? [];
    throw configError(`${path}: ${keys.join('.')} ${message}`);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw configError(`${path}:${error.line}: ${error.message.split('\n')[0]}. Mend that line.`);
  }
}
