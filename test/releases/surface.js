import { readdirSync, readFileSync } from 'node:fs';
import * as api from 'liza';
import { COMMANDS } from '#dist/cli/agent/commands.js';
import { describedCommands } from '#dist/cli/shared/manifest.js';
import { ALIASES } from '#dist/cli/shared/upstream-commands.js';

const json = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));

function commandFacts({ id, flags, args }) {
  const ofFlag = ({ name, type, char, options = [], aliases = [], required, multiple }) => [
    `--${name}${type === 'option' ? ' VALUE' : ''}`,
    ...[
      char && `-${char} is --${name}`,
      !required && `without --${name}`,
      multiple && `--${name} again`,
    ],
    ...[
      ...aliases.map((alias) => `--${alias} is --${name}`),
      ...options.map((one) => `--${name}=${one}`),
    ],
  ];
  const ofArgument = ({ options = [], required }, at) => [
    ...[`argument ${at + 1}`, !required && `without argument ${at + 1}`],
    ...options.map((one) => `argument ${at + 1}=${one}`),
  ];
  const facts = [
    ...Object.values(flags).flatMap(ofFlag),
    ...Object.values(args).flatMap(ofArgument),
  ];
  return [`liza ${id}`, facts.filter(Boolean)];
}

/** Every key and fixed value that a JSON schema allows, by its path. */
function keysOf(root, schema = root, path = '') {
  const own = schema.$ref ? root.definitions[schema.$ref.split('/').at(-1)] : schema;
  const { properties = {}, additionalProperties: others, items, enum: values = [] } = own;
  const inner = { ...properties, ...(typeof others === 'object' && { '*': others }) };
  return [
    ...values.map((value) => `${path}=${value}`),
    ...Object.entries(inner).flatMap(([key, part]) => [
      `${path}.${key}`,
      ...keysOf(root, part, `${path}.${key}`),
    ]),
    ...[own.allOf, own.anyOf, own.oneOf, items]
      .flat()
      .flatMap((part) => (part ? keysOf(root, part, path) : [])),
  ];
}

/** Each declared type, with the names of its members. */
function typesOfApi() {
  const folder = new URL('../../dist/api/', import.meta.url);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.d.ts'))
    .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').split(/^export /m))
    .flatMap((text) => {
      const name = /^(?:interface|type) (\w+)/.exec(text)?.[1];
      return name ? [[`the type ${name}`, text.match(/(?<=^ +)\w+(?=\??[:(])/gm) ?? []]] : [];
    });
}

/** All that a program may rely on, as facts that a later release may add to and never drop. */
export const surfaceNow = () =>
  Object.fromEntries([
    ...describedCommands().map(commandFacts),
    ...[...COMMANDS].map(([name, { usage }]) => [
      `an agent's liza ${name}`,
      usage.match(/--[a-z-]+/g) ?? [],
    ]),
    ['aliases', [...ALIASES.keys()]],
    ...['config', 'pipeline'].map((name) => [name, keysOf(json(`schemas/${name}.schema.json`))]),
    ['exports', Object.keys(json('package.json').exports)],
    ['the API', [...Object.keys(api), ...Object.getOwnPropertyNames(api.Liza.prototype)]],
    ...typesOfApi(),
  ]);

/** The path and type of each value. Lists are read as one item. */
export function shapeOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => shapeOf(item, `${path}[]`));
  if (value === null) return [];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) => shapeOf(part, `${path}.${key}`));
}

export const pack = (facts) =>
  Object.fromEntries(
    Object.entries(facts).map(([subject, list]) => [subject, [...new Set(list)].sort()]),
  );

export const droppedFrom = (pinned, now) =>
  Object.entries(pinned).flatMap(([subject, facts]) =>
    now[subject]
      ? facts.filter((fact) => !now[subject].includes(fact)).map((fact) => `${subject}: ${fact}`)
      : [subject],
  );
