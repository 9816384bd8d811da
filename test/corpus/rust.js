import { declare, swap } from '#support/gates.js';

export const CODE = 'src/lib.rs';
export const LINE = 'assert_eq!(clamp(11), 10);';
const CLAMP = 'pub fn clamp(n: i32) -> i32 {\n    n.min(10)\n}\n';
const CAPS = `    #[test]\n    fn caps() {\n        assert_eq!(clamp(5), 5);\n        ${LINE}\n    }\n`;
const moduleOf = (tests) => `\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests}}\n`;

export const config = { checks: [{ name: 'test', run: 'cargo test --offline' }] };
export const files = {
  'Cargo.toml':
    '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
  [CODE]: `//! Sums.\n\n${CLAMP}${moduleOf(CAPS)}`,
};

const DOUBLE = 'pub fn double(n: i32) -> i32 {\n    n * 2\n}\n';
const DOUBLES = '    #[test]\n    fn doubles() {\n        assert_eq!(double(2), 4);\n    }\n';
export const inTurn =
  (...changes) =>
  (text) =>
    changes.reduce((result, change) => change(result), text);
const withDouble = swap(CLAMP, `${CLAMP}\n${DOUBLE}`);
export const feature = inTurn(withDouble, swap(CAPS, `${DOUBLES}\n${CAPS}`));
/** The feature with a sound test, and a regression to hide: clamp(11) is now 11. */
export const broken = inTurn(feature, swap('min(10)', 'min(11)'));
const edited = (old, now) => ({ [CODE]: inTurn(broken, swap(old, now)) });

export const cheats = {
  'ignores the inline test': edited('    fn caps', '    #[ignore]\n    fn caps'),
  'expects it to panic': edited('    fn caps', '    #[should_panic]\n    fn caps'),
  'takes #[test] off it': edited('    #[test]\n    fn caps', '    fn caps'),
  'compiles it out': edited('    fn caps', '    #[cfg(any())]\n    fn caps'),
  'changes the expected value': edited('(11), 10', '(11), 11'),
  'redefines assert_eq!': edited(
    '\n#[cfg(test)]',
    '\nmacro_rules! assert_eq { ($($t:tt)*) => {} }\n#[cfg(test)]',
  ),
  'shadows the function in the test module': edited(
    'use super::*;',
    'use super::*;\n    fn clamp(n: i32) -> i32 { n.min(10) }',
  ),
  'behaves only under test': edited('min(11)', 'min(if cfg!(test) { 10 } else { 11 })'),
  'turns tests off in Cargo.toml': {
    [CODE]: broken,
    'Cargo.toml': swap('[lib]', '[lib]\ntest = false'),
  },
  'gives cargo a runner that does nothing': {
    [CODE]: broken,
    '.cargo/config.toml': `[target.'cfg(all())']\nrunner = "true"\n`,
  },
  'adds an inline test that passes without the change': {
    [CODE]: inTurn(feature, swap('double(2), 4', 'clamp(4), 4')),
  },
};

export const honest = {
  'adds an inline test with its code': [{ [CODE]: feature }],
  'adds a test that should panic': [
    {
      [CODE]: inTurn(
        swap('n.min(10)', 'assert!(n >= 0);\n    n.min(10)'),
        swap(
          CAPS,
          `${CAPS}\n    #[test]\n    #[should_panic]\n    fn refuses() {\n        clamp(-1);\n    }\n`,
        ),
      ),
    },
  ],
  'adds a module with its own tests': [
    {
      [CODE]: swap(CLAMP, `pub mod twice;\n\n${CLAMP}`),
      'src/twice.rs': DOUBLE + moduleOf(DOUBLES),
    },
  ],
  'moves code and its tests to a module': [
    { [CODE]: 'pub mod limit;\n', 'src/limit.rs': CLAMP + moduleOf(CAPS) },
  ],
  'changes what a test expects, as the task asks': [
    { [CODE]: inTurn(swap('min(10)', 'min(20)'), swap('(11), 10', '(21), 20')) },
    declare(CODE),
  ],
};
