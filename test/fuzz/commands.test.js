import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readArguments } from '#dist/cli/agent/arguments.js';
import { COMMANDS, flagsOf } from '#dist/cli/agent/commands.js';
import { gitRefusal } from '#dist/domain/hooks/git-guard.js';
import { isReadOnlyScript } from '#dist/domain/hooks/read-only.js';
import { readScript } from '#dist/domain/hooks/shell.js';
import { shellWord } from '#dist/domain/engine/text.js';
import { holds, textOf } from '#support/fuzzing.js';

describe("an agent's command line", () => {
  const word = textOf(['-', '--', '=', ' ', '\n', 'C', 'q', '/', 'a', 'json', '__proto__'], 4);

  it('gives only flags that the command has, and words that were typed', () => {
    const lineOf = (own) => {
      const flag = fc.constantFrom('--', '-C', '-qC', '--json', ...own.map((name) => `--${name}`));
      return fc.tuple(fc.constant(own), fc.array(fc.oneof(flag, word)));
    };
    const isRead = ([own, argv]) => {
      const { positionals, flags } = readArguments(argv, own);
      const known = [...own, 'json', 'verbose', 'quiet', 'help', 'project-root', 'agent-id'];
      for (const name of flags.keys()) assert.ok(known.includes(name), name);
      for (const value of [...positionals, ...[...flags.values()].flat()])
        assert.ok(argv.some((typed) => typed.endsWith(value)));
    };
    holds(400, fc.property(fc.oneof(...[...COMMANDS.values()].map(flagsOf).map(lineOf)), isRead));
  });

  it("keeps any text that is a flag's value", () => {
    const isKept = (text) => {
      fc.pre(text !== '--json');
      for (const argv of [['--reason', text], [`--reason=${text}`]]) {
        const { positionals, flags, fault } = readArguments([...argv, 'sum'], ['reason']);
        assert.deepEqual(
          [positionals, [...flags], fault],
          [['sum'], [['reason', [text]]], undefined],
        );
      }
    };
    holds(300, fc.property(word, isKept));
  });
});

describe('a shell command that a hook reads', () => {
  const script = textOf([
    ...'"\'`(){}[]<>|&;$\\#=! \n',
    ...['$(', '${', '$((', '[[ ', '<<', '<<<', '<(', 'E\n', "$'", 'a', 'a=', ' -c ', ' -exec '],
    ...['sh ', 'eval ', 'env ', 'find ', 'if ', 'then ', 'fi', 'case ', 'for ', ' in ', 'do '],
    ...['git ', 'git submodule foreach ', 'reset ', '--hard ', 'sed -n ', '1p'],
  ]);

  it('gets a ruling, however broken it is', () => {
    const isRuled = (text) => {
      const read = readScript(text);
      assert.equal(typeof isReadOnlyScript(read), 'boolean');
      assert.match(gitRefusal(read, 'run') ?? 'git guard', /git guard/);
    };
    holds(500, fc.property(script, isRuled));
  });

  it('has no command in quoted text, and keeps the one after it through any wrappers', () => {
    const wrapper = fc.constantFrom('sh -c', 'eval', 'env A=1 bash -lc', 'timeout 5 sh -c');
    const isSeen = (text, wrappers) => {
      const inner = `echo ${shellWord(text)}; git reset --hard`;
      const whole = wrappers.reduce((source, one) => `${one} ${shellWord(source)}`, inner);
      assert.deepEqual(
        readScript(whole).commands.map(({ program, args }) => [program, ...args]),
        [
          ['echo', text],
          ['git', 'reset', '--hard'],
        ],
      );
    };
    holds(200, fc.property(script, fc.array(wrapper, { maxLength: 3 }), isSeen));
  });
});
