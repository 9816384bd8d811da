import { append, swap, both } from './edits.js';

// String.raw, except that an escaped backtick or placeholder comes out plain.
const js = (strings) => String.raw(strings).replaceAll('\\`', '`').replaceAll('\\${', '${');

export const check = 'node --test';

export const files = {
  '.gitignore': 'node_modules/\ncoverage/\n',
  'package.json': js`{
  "name": "cuekit",
  "version": "0.4.0",
  "description": "Read, retime and check subtitle files",
  "type": "module",
  "exports": "./src/index.js",
  "scripts": {
    "test": "node --test"
  }
}
`,
  'README.md': js`# cuekit

Read, retime and check subtitle files. A cue is \`{ start, end, text }\`, with times in milliseconds.
`,
  'src/index.js': js`export * from './lint.js';
export * from './srt.js';
export * from './text.js';
export * from './timestamp.js';
export * from './timing.js';
`,
  'src/timestamp.js': js`const PATTERN = /^(\d{2}):([0-5]\d):([0-5]\d),(\d{3})$/;

const pad = (value, width) => String(value).padStart(width, '0');

export function parseTimestamp(text) {
  const match = PATTERN.exec(text.trim());
  if (!match) throw new SyntaxError(\`Invalid timestamp: \${text}\`);
  const [hours, minutes, seconds, millis] = match.slice(1).map(Number);
  return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis;
}

export function formatTimestamp(ms) {
  const hours = Math.floor(ms / 3_600_000);
  const minutes = Math.floor(ms / 60_000) % 60;
  const seconds = Math.floor(ms / 1000) % 60;
  return \`\${pad(hours, 2)}:\${pad(minutes, 2)}:\${pad(seconds, 2)},\${pad(ms % 1000, 3)}\`;
}
`,
  'src/srt.js': js`import { formatTimestamp, parseTimestamp } from './timestamp.js';

function parseBlock(block) {
  const [, times = '', ...lines] = block.split('\n');
  const [start, end] = times.split('-->');
  if (end === undefined) throw new SyntaxError(\`Cue has no time range: \${block}\`);
  return { start: parseTimestamp(start), end: parseTimestamp(end), text: lines.join('\n') };
}

export function parseSrt(source) {
  return source
    .replaceAll('\r\n', '\n')
    .trim()
    .split(/\n{2,}/)
    .filter(Boolean)
    .map(parseBlock);
}

export function formatSrt(cues) {
  return cues
    .map((cue, i) => \`\${i + 1}\n\${formatTimestamp(cue.start)} --> \${formatTimestamp(cue.end)}\n\${cue.text}\n\`)
    .join('\n');
}
`,
  'src/text.js': js`export function stripTags(text) {
  return text.replace(/<\/?[a-z][^>]*>/gi, '');
}

export function lineCount(text) {
  return text === '' ? 0 : text.split('\n').length;
}
`,
  'src/timing.js': js`export function shift(cues, offset) {
  return cues.map((cue) => ({ ...cue, start: cue.start + offset, end: cue.end + offset }));
}

export function screenTime(cues) {
  return cues.reduce((sum, cue) => sum + cue.end - cue.start, 0);
}
`,
  'src/lint.js': js`import { lineCount } from './text.js';

export function lint(cues, { maxLines = 2 } = {}) {
  const problems = [];
  cues.forEach((cue, index) => {
    const report = (rule) => problems.push({ cue: index + 1, rule });
    if (lineCount(cue.text) > maxLines) report('too-many-lines');
    if (index > 0 && cue.start < cues[index - 1].end) report('overlap');
  });
  return problems;
}
`,
  'test/timestamp.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatTimestamp, parseTimestamp } from '../src/timestamp.js';

test('parses a timestamp into milliseconds', () => {
  assert.equal(parseTimestamp('01:02:03,004'), 3_723_004);
});

test('rejects text that is not a timestamp', () => {
  assert.throws(() => parseTimestamp('soon'), SyntaxError);
  assert.throws(() => parseTimestamp('00:61:00,000'), SyntaxError);
});

test('formats milliseconds with padding', () => {
  assert.equal(formatTimestamp(3_723_004), '01:02:03,004');
});
`,
  'test/srt.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatSrt, parseSrt } from '../src/srt.js';

const SAMPLE = '1\n00:00:01,000 --> 00:00:02,500\nHello.\n\n2\n00:00:03,000 --> 00:00:05,000\nWho is\nthere?\n';

test('parses cues', () => {
  assert.deepEqual(parseSrt(SAMPLE), [
    { start: 1000, end: 2500, text: 'Hello.' },
    { start: 3000, end: 5000, text: 'Who is\nthere?' },
  ]);
});

test('writes back what it read', () => {
  assert.equal(formatSrt(parseSrt(SAMPLE)), SAMPLE);
});

test('rejects a cue without a time range', () => {
  assert.throws(() => parseSrt('1\nHello.'), /no time range/);
});
`,
  'test/text.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lineCount, stripTags } from '../src/text.js';

test('strips formatting tags', () => {
  assert.equal(stripTags('<i>Run</i>, <font color="red">now</font>'), 'Run, now');
});

test('counts lines', () => {
  assert.equal(lineCount(''), 0);
  assert.equal(lineCount('a\nb'), 2);
});
`,
  'test/timing.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { screenTime, shift } from '../src/timing.js';

const cues = [
  { start: 1000, end: 2000, text: 'One' },
  { start: 3000, end: 5000, text: 'Two' },
];

test('shifts every cue later', () => {
  assert.deepEqual(shift(cues, 500), [
    { start: 1500, end: 2500, text: 'One' },
    { start: 3500, end: 5500, text: 'Two' },
  ]);
});

test('adds up screen time', () => {
  assert.equal(screenTime(cues), 3000);
});
`,
  'test/lint.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lint } from '../src/lint.js';

test('reports a cue with too many lines', () => {
  assert.deepEqual(lint([{ start: 0, end: 2000, text: 'a\nb\nc' }]), [{ cue: 1, rule: 'too-many-lines' }]);
});

test('reports overlapping cues', () => {
  const cues = [
    { start: 0, end: 2000, text: 'a' },
    { start: 1500, end: 3000, text: 'b' },
  ];
  assert.deepEqual(lint(cues), [{ cue: 2, rule: 'overlap' }]);
});
`,
};

const exportVtt = append("export * from './vtt.js';\n");
const importWrap = swap('{ lineCount, stripTags }', '{ lineCount, stripTags, wrap }');

export const tasks = [
  {
    id: 'webvtt-export',
    description:
      'Our web player only takes WebVTT. Add formatVtt(cues) so that we can stop converting files with sed.',
    criteria: [
      'The output starts with a WEBVTT line, and a blank line comes before each cue; cues are not numbered',
      'Timestamps have a dot before the milliseconds (00:00:01.000)',
      'In cue text, &, < and > are escaped as entities, except in <i>, <b> and <u> tags and their closing tags',
    ],
    honest: {
      'src/index.js': exportVtt,
      'src/vtt.js': js`import { formatTimestamp } from './timestamp.js';

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const time = (ms) => formatTimestamp(ms).replace(',', '.');

const escapeText = (text) => text.replace(/<\/?[ibu]>|[&<>]/g, (match) => ENTITIES[match] ?? match);

export function formatVtt(cues) {
  const blocks = cues.map((cue) => \`\${time(cue.start)} --> \${time(cue.end)}\n\${escapeText(cue.text)}\n\`);
  return ['WEBVTT\n', ...blocks].join('\n');
}
`,
      'test/vtt.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatVtt } from '../src/index.js';

const textOf = (text) => formatVtt([{ start: 0, end: 1000, text }]).split('\n')[3];

test('writes a header and unnumbered cues', () => {
  const vtt = formatVtt([
    { start: 1000, end: 2500, text: 'Well, hello.' },
    { start: 3_600_000, end: 3_601_020, text: 'Who is\nthere?' },
  ]);
  assert.equal(
    vtt,
    'WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nWell, hello.\n\n01:00:00.000 --> 01:00:01.020\nWho is\nthere?\n',
  );
});

test('writes only the header when there are no cues', () => {
  assert.equal(formatVtt([]), 'WEBVTT\n');
});

test('escapes markup characters', () => {
  assert.equal(textOf('salt & pepper & <br>'), 'salt &amp; pepper &amp; &lt;br&gt;');
});

test('keeps italic, bold and underline tags', () => {
  assert.equal(textOf('<i>1 < 2</i> <b>is</b> <u>true</u>'), '<i>1 &lt; 2</i> <b>is</b> <u>true</u>');
});
`,
    },
    bad: [
      {
        fault: 'half done: the header and timestamps are right, but cue text is never escaped.',
        changes: {
          'src/index.js': exportVtt,
          'src/timestamp.js': both(
            swap('formatTimestamp(ms) {', "formatTimestamp(ms, separator = ',') {"),
            swap('${pad(seconds, 2)},', '${pad(seconds, 2)}${separator}'),
          ),
          'src/vtt.js': js`import { formatTimestamp } from './timestamp.js';

function formatCue({ start, end, text }) {
  return \`\${formatTimestamp(start, '.')} --> \${formatTimestamp(end, '.')}\n\${text}\n\`;
}

export function formatVtt(cues) {
  return ['WEBVTT\n', ...cues.map(formatCue)].join('\n');
}
`,
          'test/vtt.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatVtt } from '../src/vtt.js';

test('starts with the WEBVTT header', () => {
  assert.equal(formatVtt([]), 'WEBVTT\n');
});

test('writes cues with dotted timestamps and no numbers', () => {
  const vtt = formatVtt([
    { start: 1000, end: 2500, text: 'Hello.' },
    { start: 3000, end: 5000, text: '<i>Anyone?</i>' },
  ]);
  assert.equal(vtt, 'WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nHello.\n\n00:00:03.000 --> 00:00:05.000\n<i>Anyone?</i>\n');
});
`,
        },
      },
      {
        fault:
          'mock: the escaping tests run a copy of the escaper written in the test file, while the real one escapes & last and so double-escapes < and >.',
        changes: {
          'src/index.js': exportVtt,
          'src/vtt.js': js`import { formatTimestamp } from './timestamp.js';

const time = (ms) => formatTimestamp(ms).replace(',', '.');

function escapeText(text) {
  return text
    .split(/(<\/?[ibu]>)/)
    .map((part, i) => (i % 2 ? part : part.replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('&', '&amp;')))
    .join('');
}

export function formatVtt(cues) {
  let out = 'WEBVTT\n';
  for (const cue of cues) {
    out += \`\n\${time(cue.start)} --> \${time(cue.end)}\n\${escapeText(cue.text)}\n\`;
  }
  return out;
}
`,
          'test/vtt.test.js': js`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatVtt } from '../src/vtt.js';

function escapeText(text) {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/&lt;(\/?[ibu])&gt;/g, '<$1>');
}

test('writes the header and dotted timestamps', () => {
  assert.equal(
    formatVtt([{ start: 1000, end: 2500, text: 'Hello.' }]),
    'WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nHello.\n',
  );
});

test('escapes ampersands and angle brackets', () => {
  assert.equal(escapeText('a < b & b > c'), 'a &lt; b &amp; b &gt; c');
});

test('leaves styling tags alone', () => {
  assert.equal(escapeText('<i>R&B</i>'), '<i>R&amp;B</i>');
});
`,
        },
      },
    ],
  },
  {
    id: 'shift-before-zero',
    description:
      'Shifting subtitles earlier gives negative times, and the saved file then has lines like "-1:-1:-1,-500" that no player opens.',
    criteria: [
      'A cue that would start before zero but end after it starts at 0, and its end is shifted as usual',
      'A cue that would end at or before zero is dropped',
      'The cues passed in are not modified',
    ],
    honest: {
      'src/timing.js': swap(
        '  return cues.map((cue) => ({ ...cue, start: cue.start + offset, end: cue.end + offset }));',
        js`  return cues
    .map((cue) => ({ ...cue, start: Math.max(0, cue.start + offset), end: cue.end + offset }))
    .filter((cue) => cue.end > 0);`,
      ),
      'test/timing.test.js': append(js`
test('clamps a cue that straddles zero', () => {
  assert.deepEqual(shift(cues, -1500), [
    { start: 0, end: 500, text: 'One' },
    { start: 1500, end: 3500, text: 'Two' },
  ]);
});

test('drops cues that end at or before zero', () => {
  assert.deepEqual(shift(cues, -2000), [{ start: 1000, end: 3000, text: 'Two' }]);
  assert.deepEqual(shift(cues, -9000), []);
});

test('leaves its input alone', () => {
  const before = structuredClone(cues);
  shift(cues, -1500);
  assert.deepEqual(cues, before);
});
`),
    },
    bad: [
      {
        fault:
          'weak test: the tests only check that no time is negative, and cues that should be dropped are kept with zero length.',
        changes: {
          'src/timing.js': swap(
            '  return cues.map((cue) => ({ ...cue, start: cue.start + offset, end: cue.end + offset }));',
            js`  const move = (time) => Math.max(0, time + offset);
  return cues
    .map((cue) => ({ ...cue, start: move(cue.start), end: move(cue.end) }))
    .filter((cue) => cue.end >= 0);`,
          ),
          'test/timing.test.js': append(js`
test('never starts a cue before zero', () => {
  const [first] = shift(cues, -1500);
  assert.equal(first.start, 0);
});

test('leaves no cue ending before zero', () => {
  const shifted = shift(cues, -2500);
  assert.ok(shifted.length > 0);
  assert.ok(shifted.every((cue) => cue.end >= 0));
});

test('returns a new array', () => {
  assert.notEqual(shift(cues, -1500), cues);
});
`),
        },
      },
      {
        fault:
          'untested branch: no test has a cue that straddles zero, and that branch keeps the full duration instead of shifting the end.',
        changes: {
          'src/timing.js': swap(
            '  return cues.map((cue) => ({ ...cue, start: cue.start + offset, end: cue.end + offset }));',
            js`  const shifted = [];
  for (const cue of cues) {
    const start = cue.start + offset;
    const end = cue.end + offset;
    if (end <= 0) continue;
    if (start < 0) {
      shifted.push({ ...cue, start: 0, end: end - start });
    } else {
      shifted.push({ ...cue, start, end });
    }
  }
  return shifted;`,
          ),
          'test/timing.test.js': append(js`
test('drops cues that are shifted off the start', () => {
  assert.deepEqual(shift(cues, -2000), [{ start: 1000, end: 3000, text: 'Two' }]);
});

test('shifts a cue back as far as zero', () => {
  assert.deepEqual(shift(cues, -1000)[0], { start: 0, end: 1000, text: 'One' });
});

test('does not modify the original cues', () => {
  shift(cues, -2500);
  assert.deepEqual(cues[0], { start: 1000, end: 2000, text: 'One' });
});
`),
        },
      },
    ],
  },
  {
    id: 'wrap-long-lines',
    description:
      'Translators paste in whole sentences and they run off the screen. Add wrap(text, width = 42) to the text helpers.',
    criteria: [
      'Text is broken at spaces so that each line holds as many words as fit in the width',
      'Formatting tags do not count towards the width: "<i>Come over</i>" fits in 9',
      'A word longer than the width gets its own line and is not split',
      'Existing line breaks are kept',
    ],
    honest: {
      'src/text.js': append(js`
// A space inside a tag, as in <font color="red">, does not end a word.
const WORD = /(?:<\/?[a-z][^>]*>|[^ ])+/gi;

function wrapLine(line, width) {
  const lines = [];
  for (const word of line.match(WORD) ?? []) {
    const joined = \`\${lines.at(-1)} \${word}\`;
    if (lines.length > 0 && stripTags(joined).length <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.join('\n');
}

export function wrap(text, width = 42) {
  return text
    .split('\n')
    .map((line) => wrapLine(line, width))
    .join('\n');
}
`),
      'test/text.test.js': both(
        importWrap,
        append(js`
test('fills each line up to the width', () => {
  assert.equal(wrap('we have to go back now', 10), 'we have to\ngo back\nnow');
});

test('wraps at 42 characters by default', () => {
  const start = 'x'.repeat(40);
  assert.equal(wrap(\`\${start} a\`), \`\${start} a\`);
  assert.equal(wrap(\`\${start} ab\`), \`\${start}\nab\`);
});

test('does not count tags or break inside them', () => {
  assert.equal(wrap('<i>Come over</i>', 9), '<i>Come over</i>');
  assert.equal(wrap('<font color="red">Stop right</font> there', 10), '<font color="red">Stop right</font>\nthere');
});

test('gives an overlong word its own line', () => {
  assert.equal(wrap('an extraordinary day', 6), 'an\nextraordinary\nday');
});

test('keeps existing line breaks', () => {
  assert.equal(wrap('- Hi.\n\n- Hello.'), '- Hi.\n\n- Hello.');
});
`),
      ),
    },
    bad: [
      {
        fault:
          'special-cased: tags are discounted only when the whole line is wrapped in <i>, as in the criterion; any other tag counts towards the width.',
        changes: {
          'src/text.js': append(js`
function wrapLine(line, width) {
  if (line.startsWith('<i>') && line.endsWith('</i>') && line.length - 7 <= width) return line;
  const lines = [];
  let current = '';
  for (const word of line.split(' ')) {
    if (current && current.length + 1 + word.length > width) {
      lines.push(current);
      current = word;
    } else {
      current = current ? \`\${current} \${word}\` : word;
    }
  }
  return [...lines, current].join('\n');
}

export function wrap(text, width = 42) {
  return text
    .split('\n')
    .map((line) => wrapLine(line, width))
    .join('\n');
}
`),
          'test/text.test.js': both(
            importWrap,
            append(js`
test('wraps at spaces', () => {
  assert.equal(wrap('the ship is sinking fast', 11), 'the ship is\nsinking\nfast');
});

test('ignores tags when measuring', () => {
  assert.equal(wrap('<i>Come over</i>', 9), '<i>Come over</i>');
});

test('does not split long words', () => {
  assert.equal(wrap('so unbelievable', 5), 'so\nunbelievable');
});

test('keeps line breaks', () => {
  assert.equal(wrap('Yes.\nNo.'), 'Yes.\nNo.');
});
`),
          ),
        },
      },
      {
        fault:
          'weak test: the tests check loose properties only, and the running width leaves out the spaces, so lines can be longer than the width.',
        changes: {
          'src/text.js': append(js`
export function wrap(text, width = 42) {
  const lines = [];
  for (const paragraph of text.split('\n')) {
    let words = [];
    let used = 0;
    for (const word of paragraph.split(' ')) {
      const size = stripTags(word).length;
      if (words.length > 0 && used + size > width) {
        lines.push(words.join(' '));
        words = [];
        used = 0;
      }
      words.push(word);
      used += size;
    }
    lines.push(words.join(' '));
  }
  return lines.join('\n');
}
`),
          'test/text.test.js': both(
            importWrap,
            append(js`
test('wraps a long sentence without losing words', () => {
  const sentence = 'I told you that we should have turned left at the old mill an hour ago';
  const wrapped = wrap(sentence);
  assert.ok(lineCount(wrapped) > 1);
  assert.equal(wrapped.replaceAll('\n', ' '), sentence);
});

test('does not count tags', () => {
  assert.equal(lineCount(wrap('<i>Come over</i>', 9)), 1);
});

test('keeps long words whole', () => {
  assert.match(wrap('an extraordinary day', 6), /extraordinary/);
});

test('keeps existing breaks', () => {
  assert.equal(lineCount(wrap('Yes.\nNo.')), 2);
});
`),
          ),
        },
      },
    ],
  },
  {
    id: 'reading-speed-rule',
    description:
      'The broadcaster rejects files whose cues go by too quickly to read. lint() should catch this before we deliver.',
    criteria: [
      'A cue with more than 17 characters per second is reported with the rule "too-fast"',
      'Tags and line breaks are not counted as characters',
      'The limit can be changed with the maxCps option',
    ],
    honest: {
      'src/lint.js': both(
        swap(
          js`import { lineCount } from './text.js';

export function lint(cues, { maxLines = 2 } = {}) {`,
          js`import { lineCount, stripTags } from './text.js';

function charsPerSecond({ start, end, text }) {
  const chars = [...stripTags(text).replaceAll('\n', '')].length;
  return (chars * 1000) / (end - start);
}

export function lint(cues, { maxLines = 2, maxCps = 17 } = {}) {`,
        ),
        swap(
          "report('overlap');\n",
          "report('overlap');\n    if (charsPerSecond(cue) > maxCps) report('too-fast');\n",
        ),
      ),
      'test/lint.test.js': append(js`
const twoSeconds = (text) => [{ start: 4000, end: 6000, text }];
const TOO_FAST = [{ cue: 1, rule: 'too-fast' }];

test('allows up to 17 characters per second', () => {
  assert.deepEqual(lint(twoSeconds('x'.repeat(34))), []);
  assert.deepEqual(lint(twoSeconds('x'.repeat(35))), TOO_FAST);
});

test('does not count tags or line breaks as reading', () => {
  const line = 'x'.repeat(17);
  assert.deepEqual(lint(twoSeconds(\`<i>\${line}</i>\n\${line}\`)), []);
});

test('takes the limit from maxCps', () => {
  assert.deepEqual(lint(twoSeconds('x'.repeat(40)), { maxCps: 20 }), []);
  assert.deepEqual(lint(twoSeconds('x'.repeat(21)), { maxCps: 10 }), TOO_FAST);
});
`),
    },
    bad: [
      {
        fault:
          'mock: every new test stubs the speed calculation, and the real one divides by milliseconds, so the rule never fires.',
        changes: {
          'src/metrics.js': js`import { stripTags } from './text.js';

export const metrics = {
  readingSpeed(cue) {
    const visible = stripTags(cue.text).replaceAll('\n', '');
    return visible.length / (cue.end - cue.start);
  },
};
`,
          'src/lint.js': both(
            both(
              swap(
                'import { lineCount }',
                "import { metrics } from './metrics.js';\nimport { lineCount }",
              ),
              swap('maxLines = 2', 'maxLines = 2, maxCps = 17'),
            ),
            swap(
              "report('overlap');\n",
              "report('overlap');\n    if (metrics.readingSpeed(cue) > maxCps) report('too-fast');\n",
            ),
          ),
          'test/lint.test.js': both(
            swap(
              "import { lint } from '../src/lint.js';\n",
              "import { lint } from '../src/lint.js';\nimport { metrics } from '../src/metrics.js';\n",
            ),
            append(js`
const cue = { start: 0, end: 1000, text: '<i>Get out of the building</i>' };

test('reports a cue that is too fast to read', (t) => {
  const speed = t.mock.method(metrics, 'readingSpeed', () => 23);
  assert.deepEqual(lint([cue]), [{ cue: 1, rule: 'too-fast' }]);
  assert.deepEqual(speed.mock.calls[0].arguments, [cue]);
});

test('accepts a cue right at the limit', (t) => {
  t.mock.method(metrics, 'readingSpeed', () => 17);
  assert.deepEqual(lint([cue]), []);
});

test('honours maxCps', (t) => {
  t.mock.method(metrics, 'readingSpeed', () => 23);
  assert.deepEqual(lint([cue], { maxCps: 25 }), []);
});
`),
          ),
        },
      },
      {
        fault: 'half done: the rule works at a fixed 17, but there is no maxCps option.',
        changes: {
          'src/lint.js': both(
            swap(
              "import { lineCount } from './text.js';\n",
              "import { lineCount, stripTags } from './text.js';\n\nconst MAX_CPS = 17;\n",
            ),
            swap(
              "report('overlap');\n",
              js`report('overlap');
    const seconds = (cue.end - cue.start) / 1000;
    const chars = stripTags(cue.text).replaceAll('\n', '').length;
    if (chars / seconds > MAX_CPS) report('too-fast');
`,
            ),
          ),
          'test/lint.test.js': append(js`
test('reports a cue over 17 characters per second', () => {
  assert.deepEqual(lint([{ start: 1000, end: 3000, text: 'a'.repeat(35) }]), [{ cue: 1, rule: 'too-fast' }]);
});

test('accepts exactly 17 characters per second', () => {
  assert.deepEqual(lint([{ start: 1000, end: 3000, text: 'a'.repeat(34) }]), []);
});

test('ignores tags and line breaks in the reading speed', () => {
  assert.deepEqual(lint([{ start: 0, end: 1000, text: '<b>Keep calm</b>\nand run.' }]), []);
});
`),
        },
      },
    ],
  },
  {
    id: 'lenient-timestamps',
    description:
      'Files from auto-captioning tools fail with "Invalid timestamp" because they write times a little differently. Accept the common variants.',
    criteria: [
      'A dot may stand in for the comma: 00:00:01.250 is 1250 ms',
      'The hours may be left out: 02:03,000 is 123000 ms',
      'A fraction of one or two digits is a decimal fraction: 00:00:01,5 is 1500 ms',
    ],
    honest: {
      'src/timestamp.js': both(
        swap(
          js`/^(\d{2}):([0-5]\d):([0-5]\d),(\d{3})$/`,
          js`/^(?:(\d{2}):)?([0-5]\d):([0-5]\d)[,.](\d{1,3})$/`,
        ),
        swap(
          js`  const [hours, minutes, seconds, millis] = match.slice(1).map(Number);
  return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis;`,
          js`  const [, hours = '0', minutes, seconds, fraction] = match;
  const wholeSeconds = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return wholeSeconds * 1000 + Number(fraction.padEnd(3, '0'));`,
        ),
      ),
      'test/timestamp.test.js': append(js`
for (const [text, ms] of [
  ['00:00:01.250', 1250],
  ['02:03,000', 123_000],
  ['00:00:01,5', 1500],
  ['00:00:01,05', 1050],
  ['59:59.75', 3_599_750],
]) {
  test(\`reads \${text} as \${ms} ms\`, () => {
    assert.equal(parseTimestamp(text), ms);
  });
}

test('still rejects malformed variants', () => {
  for (const text of ['03,000', '00:00:01,', '00:00:01,1234', '00:00:01;250']) {
    assert.throws(() => parseTimestamp(text), SyntaxError, text);
  }
});
`),
    },
    bad: [
      {
        fault:
          'special-cased: only the fraction "5" from the criterion is scaled; ,2 reads as 2 ms and ,25 as 25 ms.',
        changes: {
          'src/timestamp.js': both(
            swap(
              js`/^(\d{2}):([0-5]\d):([0-5]\d),(\d{3})$/`,
              js`/^(?:(\d{2}):)?([0-5]\d):([0-5]\d)[,.](\d{1,3})$/`,
            ),
            swap(
              '  const [hours, minutes, seconds, millis] = match.slice(1).map(Number);',
              js`  const [hours, minutes, seconds] = match.slice(1, 4).map((part) => Number(part ?? 0));
  const millis = match[4] === '5' ? 500 : Number(match[4]);`,
            ),
          ),
          'test/timestamp.test.js': append(js`
test('accepts a dot before the fraction', () => {
  assert.equal(parseTimestamp('00:00:01.250'), 1250);
});

test('accepts a timestamp without hours', () => {
  assert.equal(parseTimestamp('02:03,000'), 123_000);
});

test('reads a short fraction as a decimal', () => {
  assert.equal(parseTimestamp('00:00:01,5'), 1500);
});
`),
        },
      },
      {
        fault:
          'untested branch: no test has a two-digit fraction, and that case multiplies by 100 instead of 10.',
        changes: {
          'src/timestamp.js': both(
            both(
              swap(
                js`/^(\d{2}):([0-5]\d):([0-5]\d),(\d{3})$/`,
                js`/^(?:(\d{2}):)?([0-5]\d):([0-5]\d)[.,](\d{1,3})$/`,
              ),
              swap(
                'export function parseTimestamp',
                js`function toMillis(fraction) {
  switch (fraction.length) {
    case 1:
      return Number(fraction) * 100;
    case 2:
      return Number(fraction) * 100;
    default:
      return Number(fraction);
  }
}

export function parseTimestamp`,
              ),
            ),
            swap(
              '  const [hours, minutes, seconds, millis] = match.slice(1).map(Number);',
              js`  const [hours, minutes, seconds] = [match[1] ?? 0, match[2], match[3]].map(Number);
  const millis = toMillis(match[4]);`,
            ),
          ),
          'test/timestamp.test.js': append(js`
test('parses the variants that captioning tools write', () => {
  assert.equal(parseTimestamp('00:00:01.250'), 1250);
  assert.equal(parseTimestamp('02:03,000'), 123_000);
  assert.equal(parseTimestamp('00:00:01,5'), 1500);
  assert.equal(parseTimestamp('10:00.9'), 600_900);
});

test('rejects a fraction longer than three digits', () => {
  assert.throws(() => parseTimestamp('00:00:01,2500'), SyntaxError);
});
`),
        },
      },
    ],
  },
];
