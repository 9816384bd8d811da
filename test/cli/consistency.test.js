import assert from 'node:assert/strict';
import { Parser } from '@oclif/core';
import { readArguments } from '#dist/cli/agent/arguments.js';
import { COMMANDS, flagsOf } from '#dist/cli/agent/commands.js';
import { commandFirst } from '#dist/cli/shared/command-line.js';
import { describedCommands } from '#dist/cli/shared/manifest.js';
import { withSnakeCase } from '#dist/cli/shared/snake-case.js';
import { pinsOf, releases } from '../releases/saved.js';

const commands = describedCommands();
const flags = commands.flatMap(({ id, flags }) =>
  Object.values(flags).map((flag) => ({ ...flag, id, title: `liza ${id} --${flag.name}` })),
);
const shown = flags.filter(({ hidden }) => !hidden);
const accepts = (id, name) =>
  flags.some((flag) => flag.id === id && [flag.name, ...(flag.aliases ?? [])].includes(name));

/** These names stand for something else here. Add none: a new idea gets a new name. */
const HOMONYMS = [
  ...['liza feedback --pr', 'liza feedback --remove', 'liza pr --reviewer'],
  'liza verify --since',
];

/** A flag that fits the idea must also answer to its usual name. */
const IDEAS = {
  reason: ({ name }) => name === 'note',
  file: ({ name }) => name.endsWith('-file'),
  provider: ({ name, helpValue }) => helpValue === 'PROVIDER' || name === 'providers',
  description: ({ name }) => name === 'desc',
};

describe('the commands, side by side', () => {
  it('give a name one type, short form and placeholder', () => {
    const usual = flags.filter(({ title }) => !HOMONYMS.includes(title));
    for (const { name, type, char, helpValue, title } of usual) {
      for (const other of usual.filter((one) => one.name === name || (char && one.char === char))) {
        const both = `${title} and ${other.title}`;
        assert.deepEqual([name, type, char], [other.name, other.type, other.char], both);
        if (helpValue && other.helpValue) assert.equal(helpValue, other.helpValue, both);
      }
    }
  });

  it('answer to the usual name of an idea', () => {
    for (const [usual, fits] of Object.entries(IDEAS)) {
      const fitting = shown.filter(fits);
      assert.ok(fitting.length, usual);
      for (const { id, title } of fitting) assert.ok(accepts(id, usual), `${title}: --${usual}`);
    }
  });

  it('take --yes wherever they can be told to spend or remove', () => {
    const ids = flags.filter(({ name }) => name === 'max-usd').map(({ id }) => id);
    for (const id of [...ids, 'delete', 'cleanup', 'land']) assert.ok(accepts(id, 'yes'), id);
  });

  it('take a list of names with commas, or by repeating the flag', async () => {
    const lists = shown.filter(
      ({ name, helpValue }) => /^(IDS|NAMES)$/.test(helpValue) || name === 'with',
    );
    for (const { id, name, title } of [...lists, { id: 'run', name: 'issue' }]) {
      const own = (await import(`#dist/cli/commands/${id}.js`)).default.flags[name];
      const parsed = await Parser.parse([`--${name}`, 'a, b', `--${name}`, 'c'], {
        flags: { [name]: { ...own, dependsOn: [] } },
      });
      assert.deepEqual(parsed.flags[name], ['a', 'b', 'c'], title);
    }
  });

  it('describe every command, argument and flag in sentences', () => {
    const texts = [
      ...commands.flatMap(({ id, summary, description = summary, args }) => [
        ...[summary, description].map((text) => [id, text]),
        ...Object.values(args).map(({ name, description }) => [`${id} ${name}`, description]),
      ]),
      ...shown.map(({ title, summary }) => [title, summary]),
      ...[...COMMANDS].map(([name, { summary }]) => [name, summary]),
    ];
    for (const [subject, text = ''] of texts) assert.match(text, /\.$/, subject);
  });

  it('call an argument TASK only if it is the id of one', () => {
    for (const { id, args } of commands.filter(({ args }) => args.task))
      assert.match(args.task.description, /^The (task id|merged task|plan)\b/, id);
  });

  it("spell an agent's flags as a person's", () => {
    const common = ['directory', 'project-root', 'changed-by', 'agent-id'];
    for (const [id, command] of COMMANDS) {
      const own = flagsOf(command);
      const twins = flags.filter((flag) => flag.id === id && own.includes(flag.name));
      for (const name of common) assert.ok(!readArguments([`--${name}=x`], own).fault, name);
      for (const { name, aliases = [], title } of twins) {
        for (const alias of aliases)
          assert.deepEqual(readArguments([`--${alias}=x`], own).flags.get(name), ['x'], title);
      }
    }
    for (const name of common) assert.ok(accepts('status', name), name);
    assert.equal(commandFirst(['--project-root', 'x', 'status'])[0], 'status');
  });

  it('have camelCase in no JSON that a release pinned, but for a key with a twin', () => {
    const facts = releases().flatMap((release) => Object.values(pinsOf(release, 'answers.json')));
    const keys = facts.flat().flatMap((fact) => fact.match(/\b[a-z]+[A-Z]\w*/g) ?? []);
    assert.deepEqual([...new Set(keys)], ['exitCode']);
    assert.deepEqual(withSnakeCase({ gates: [{ exitCode: 0, note: null }] }), {
      gates: [{ exitCode: 0, exit_code: 0, note: null }],
    });
  });
});
