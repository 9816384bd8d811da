import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { COMMANDS } from '#dist/cli/agent/commands.js';
import { ALIASES, ALREADY_SO, DONE_OTHERWISE } from '#dist/cli/shared/upstream-commands.js';

const at = (path) => new URL(`../../${path}`, import.meta.url);
const DOC = readFileSync(at('docs/upstream.md'), 'utf8');
const codeIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

function tableUnder(heading) {
  const lines = DOC.split(`\n## ${heading}\n`)[1].split('\n## ')[0].split('\n');
  const rows = lines.filter((line) => line.startsWith('|')).slice(2);
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

describe('docs/upstream.md', () => {
  it('says of each command what the command line does', () => {
    const own = readdirSync(at('cli/commands')).map((file) => file.replace(/\.ts$/, ''));
    const real = [...own, ...COMMANDS.keys(), ...ALIASES.keys()];
    const needless = [...ALREADY_SO.keys(), ...DONE_OTHERWISE.keys()];
    const kinds = { same: real, changed: real, needless };
    const listed = tableUnder('Commands').flatMap(([names, kind]) =>
      codeIn(names).map((name) => ({ name, kind })),
    );

    for (const { name, kind } of listed) assert.ok(kinds[kind].includes(name), `${name}: ${kind}`);
    for (const name of [...needless, ...ALIASES.keys()]) {
      assert.equal(listed.filter((one) => one.name === name).length, 1, name);
      assert.ok(!own.includes(name), `${name} is a command now`);
    }
  });

  it('gives each rule a test that exists, unless the rule cannot be broken', () => {
    const rules = tableUnder('Rules');
    const numbers = rules.map(([rule]) => Number(rule)).filter(Boolean);
    assert.deepEqual(
      numbers,
      Array.from({ length: 17 }, (_, index) => index + 1),
    );
    for (const [rule, , here, proof] of rules) {
      assert.ok(proof || here.startsWith('Impossible'), rule);
      for (const file of codeIn(proof)) assert.ok(existsSync(at(file)), file);
    }
  });
});
