import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { variablesFor } from '#dist/adapters/providers/env-file.js';

const SAMPLE = `## Settings
EFFORT=high # a comment

  export TAG = "a # b"
COLOUR=#fff#0
URL=https://example.com/?a=b
WITHHELD=
`;
const READ = {
  EFFORT: 'high',
  TAG: 'a # b',
  COLOUR: '#fff#0',
  URL: 'https://example.com/?a=b',
  WITHHELD: '',
};

describe("a provider's env file", () => {
  let root;
  before(async () => (root = await mkdtemp(join(tmpdir(), 'liza-'))));
  after(() => rm(root, { recursive: true }));
  const read = async (content) => {
    await writeFile(join(root, 'claude.env'), content);
    return variablesFor(root, 'claude');
  };

  it('reads the same however it was saved, and for its provider alone', async () => {
    const windows = `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`;
    for (const content of [SAMPLE, windows, Buffer.from(windows, 'utf16le')]) {
      assert.deepEqual(await read(content), READ);
    }
    assert.deepEqual(await variablesFor(root, 'codex'), {});
  });

  it('is refused for a line that cannot be read, which is never shown', async () => {
    for (const [line, problem] of [
      ['hunter2', /claude\.env:2: this is not NAME=value/],
      ['set KEY=hunter2', /:2: this is not NAME=value/],
      ['KEY="hunter2', /:2: a quote is left open/],
      ['LIZA_MAILBOX=hunter2', /:2: Liza sets LIZA_MAILBOX itself/],
      [`KEY=${'hunter2'.repeat(10_000)}`, /is larger than/],
    ]) {
      await assert.rejects(read(`A=1\n${line}\n`), ({ message }) => {
        assert.match(message, problem);
        return !message.includes('hunter2');
      });
    }
  });
});
