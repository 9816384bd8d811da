import type { z } from 'zod';
import type { PackGate } from '../../pack.js';
import { paths, run } from './commands.js';
import { duration } from '../duration.js';
import { compact, decimal, matching, name, named, oneOrMore, scalar, section } from '../fields.js';
import { refuse, text, unless, yesOrNo } from '../fields.js';
import { staysInside } from '../pack-source.js';
import { quoted } from '../../wording.js';
import { YamlDocument } from '../../yaml/document.js';
import { isMapping } from '../../yaml/values.js';

export const MANIFEST_FILE = 'liza-pack.yaml';
const FORMAT = 1;

const file = unless(
  text.transform((path) => path.replace(/^\.\//, '')),
  (path) =>
    staysInside(path)
      ? undefined
      : `is ${quoted(path)}, which is no path inside the pack. Write it from the pack's folder, with "/" and no "..".`,
);

const description = matching(/^\P{Cc}{1,200}$/u, 'one line of up to 200 characters').optional();

const pipelines = named(section({ file, description }).transform(compact)).default({});

const gate = section({
  // The person reads the command before it runs, so none of it may be out of sight.
  run: unless(run, (command) =>
    command.length > 1000 || /[^\P{Cc}\n\t]|\p{Cf}/u.test(command)
      ? 'is over 1,000 characters, or holds one that cannot be seen. Move it to a script.'
      : undefined,
  ).optional(),
  module: unless(file, (path) =>
    /^[\w./-]+$/.test(path) ? undefined : 'may hold only letters, digits and "./_-". Rename it.',
  ).optional(),
  paths: paths.optional(),
  pairs: unless(oneOrMore(name), (all) =>
    all.length ? undefined : 'is empty, so the gate would never run. Name a pair, or remove it.',
  ).optional(),
  timeout: duration.optional(),
  advisory: yesOrNo.optional(),
}).transform(({ run, module, ...rest }, context) => {
  if (run && module) return refuse(context, 'stands beside run. Keep one of them.', ['module']);
  if (module)
    return { ...rest, module, run: `node "$LIZA_GATE_RUNNER" "$LIZA_PACK_DIR/${module}"` };
  return {
    ...rest,
    run: run ?? refuse(context, 'is missing. Give a command, or a module.', ['run']),
  };
});

const ManifestFile = section({
  format: scalar(`the number ${FORMAT}`, (value) => decimal(value) === FORMAT || undefined),
  name: matching(/^[a-z][a-z0-9-]{0,49}$/, 'a name of up to 50 small letters, digits and "-"'),
  description,
  roles: named(section({ file })).default({}),
  prompts: named(section({ file })).default({}),
  skills: named(section({ roles: oneOrMore(name).default([]) })).default({}),
  pipelines,
  additions: pipelines,
  gates: named(gate)
    .default({})
    .transform((gates) =>
      Object.entries(gates).map(([name, { timeout, ...rest }]): PackGate =>
        compact({ name, ...rest, timeoutMs: timeout }),
      ),
    ),
});

export type PackManifest = z.output<typeof ManifestFile>;

export function parseManifest(written: string): PackManifest {
  const document = new YamlDocument(written, MANIFEST_FILE, 'validation');
  // First, because a newer format's keys would be taken for typing mistakes.
  const format = isMapping(document.value) ? document.value.format : undefined;
  if (typeof format === 'string' && decimal(format) > FORMAT) {
    const message = `format ${format} is newer than this Liza reads (${FORMAT}). Upgrade Liza.`;
    throw document.fault(['format'], message);
  }
  return document.read(ManifestFile);
}
