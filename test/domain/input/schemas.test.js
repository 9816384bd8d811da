import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { parse } from 'yaml';
import {
  BUILT_IN_PIPELINES,
  builtInPipeline,
  PIPELINE_ADDITIONS,
} from '#src/adapters/project/user-config.js';
import { packagePath } from '#src/adapters/system/places.js';
import { renderConfig } from '#src/domain/input/config/template.js';
import { parseConfig } from '#src/domain/input/config/config.js';
import { PipelineFile } from '#src/domain/input/pipeline/schema.js';
import { YamlDocument } from '#src/domain/yaml/document.js';

const STRANGE = 'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz';
const PARSERS = {
  config: (text) => parseConfig(text, 'file'),
  pipeline: (text) => new YamlDocument(text, 'file', 'config').read(PipelineFile),
};

const schemaOf = (name) => JSON.parse(readFileSync(packagePath('schemas', `${name}.schema.json`)));
const validatorOf = (name) => new Ajv({ allowUnionTypes: true }).compile(schemaOf(name));

/** A value that uses every key, and the place in it of each part of the schema. */
function explore(schema) {
  const parts = [];
  const sample = (written, path) => {
    const inner = written.$ref
      ? schema.definitions[written.$ref.split('/').at(-1)]
      : (written.allOf ?? written.anyOf)?.[0];
    if (inner) return sample({ ...inner, default: written.default ?? inner.default }, path);
    parts.push({ ...written, path });
    const { type, properties, additionalProperties, items } = written;
    if (properties) {
      const entries = Object.entries(properties);
      for (const [key, { description }] of entries) assert.ok(description, `${path} ${key}`);
      return Object.fromEntries(entries.map(([key, part]) => [key, sample(part, [...path, key])]));
    }
    if (type === 'object') return { one: sample(additionalProperties, [...path, 'one']) };
    if (type === 'array') return [sample(items, [...path, 0])];
    const given = written.default ?? written.const ?? (written.enum ?? written.examples)?.[0];
    return given ?? written.minimum ?? (type === 'boolean' || 'word');
  };
  return { whole: sample(schema, []), parts };
}

function withValue(whole, [step, ...rest], value) {
  if (step === undefined) return value;
  return Object.assign(structuredClone(whole), { [step]: withValue(whole[step], rest, value) });
}

for (const [name, read] of Object.entries(PARSERS)) {
  describe(`the JSON Schema of the ${name}`, () => {
    const { whole, parts } = explore(schemaOf(name));
    const isValid = validatorOf(name);
    const refusalOf = (path, value) => {
      try {
        return void read(JSON.stringify(withValue(whole, path, value)));
      } catch (error) {
        return error.message;
      }
    };

    it('takes a file with every key, as the parser does', () => {
      assert.ok(isValid(whole), JSON.stringify(isValid.errors));
      assert.equal(refusalOf([], whole), undefined);
    });

    it("has the parser's keys and choices, and no others", () => {
      for (const { path, properties, enum: choices } of parts) {
        const same = (listed, own) =>
          assert.deepEqual(listed.split(/, | or /).sort(), own.toSorted(), path.join('.'));
        if (properties) {
          same(
            /choose from (.*)\.$/.exec(refusalOf([...path, STRANGE], 1))[1],
            Object.keys(properties),
          );
        }
        if (choices) same(/Give it (.*) instead/.exec(refusalOf(path, STRANGE))[1], choices);
      }
    });

    it('agrees with the parser on bounds, unknown keys and required keys', () => {
      for (const { path, properties, minimum, maximum } of parts) {
        const bounds = minimum === undefined ? [] : [minimum - 1, minimum, maximum, maximum + 1];
        const trials = [
          ...bounds.map((value) => [path, value]),
          ...Object.keys(properties ?? {}).map((key) => [[...path, key], undefined]),
          ...(properties ? [[[...path, STRANGE], 1]] : []),
        ];
        for (const [at, value] of trials) {
          const file = JSON.parse(JSON.stringify(withValue(whole, at, value)));
          assert.equal(isValid(file), !refusalOf(at, value), `${at.join('.')} = ${value}`);
        }
      }
    });
  });
}

describe('the JSON Schemas', () => {
  it("give the parser's own defaults", () => {
    const { parts } = explore(schemaOf('config'));
    const own = parts.filter(({ path }) => !path.includes('one'));
    for (const { path, default: value } of own.filter((part) => part.default !== undefined)) {
      const file = path.reduceRight((inner, key) => ({ [key]: inner }), value);
      assert.deepEqual(PARSERS.config(JSON.stringify(file)), PARSERS.config(''), path.join('.'));
    }
  });

  it('pass what Liza itself writes', async () => {
    const isPipeline = validatorOf('pipeline');
    for (const name of BUILT_IN_PIPELINES) {
      assert.ok(isPipeline(parse(await builtInPipeline(name, PIPELINE_ADDITIONS))), name);
    }
    const config = renderConfig({
      ...{ baseBranch: 'main', integrationBranch: 'integration', doer: 'claude/opus' },
      setup: [{ run: 'npm ci' }, { run: 'make', cwd: 'lib' }],
      detected: { setup: [], checks: [] },
    });
    assert.ok(validatorOf('config')(parse(config)));
  });
});
