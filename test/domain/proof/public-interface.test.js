import assert from 'node:assert/strict';
import { newInterface } from '#src/domain/proof/public-interface.js';

describe('the interface that a tester is shown', () => {
  for (const [language, source, expected] of [
    [
      'javascript',
      'export function f(a: number): string { return "SECRET"; }\nexport const LIMIT = 41;\nexport class C { #p() {} m(x) { return 41; } }',
      [
        'export function f(a: number): string',
        'export const LIMIT = …',
        'export class C',
        'export class C { m(x) }',
      ],
    ],
    [
      'python',
      'def f(a, b=2):\n    """SECRET"""\n    return 41\ndef _g(): pass\nclass C:\n    def m(self): return 41\n',
      ['def f(a, b=2):', 'class C:', 'class C: def m(self):'],
    ],
    [
      'go',
      'package p\n// SECRET\nfunc F(a int) (int, error) { return 41, nil }\nfunc g() {}\ntype T struct { A int }\nvar (\n\tErrA = e(41)\n\tb = 41\n)',
      ['func F(a int) (int, error)', 'type T struct { A int }', 'var ErrA = …'],
    ],
    [
      'rust',
      'pub fn f(a: u8) -> u8 { 41 }\nfn g() {}\nimpl T { pub fn m(&self) {} fn n() {} }',
      ['pub fn f(a: u8) -> u8', 'impl T', 'impl T { pub fn m(&self) }'],
    ],
  ]) {
    it(`has the new public signatures of ${language}, and no body`, () => {
      assert.deepEqual(newInterface('', source, language), expected);
      assert.deepEqual(newInterface(source, source.replaceAll('41', '42'), language), []);
    });
  }

  it('leaves out what a JavaScript module does not export', () => {
    const declared =
      'function helper(a) {}\nconst inner = () => 1;\nfunction f(a) { helper(a); }\n';
    for (const exported of [
      'module.exports = { f };',
      'exports.f = f;',
      'export { f };',
      'export default f;',
    ]) {
      const lines = newInterface('', declared + exported, 'javascript');
      assert.deepEqual(
        lines.filter((line) => !line.includes('export')),
        ['function f(a)'],
        exported,
      );
    }
  });
});
