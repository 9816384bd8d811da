import assert from 'node:assert/strict';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  BUILT_IN_PIPELINES,
  builtInPipeline,
  PIPELINE_ADDITIONS,
  readPrompts,
} from '#dist/adapters/project/user-config.js';
import { analysisPairsOf, orchestratorOf } from '#dist/domain/input/pipeline/graph.js';
import { pipelineWarnings } from '#dist/domain/input/pipeline/warnings.js';
import { parsePipeline, rolePairOf } from '#dist/domain/input/pipeline/pipeline.js';

describe('the built-in pipelines', () => {
  for (const name of BUILT_IN_PIPELINES) {
    it(`${name} takes every addition, and keeps its comments and its coding pair`, async () => {
      const plain = await builtInPipeline(name);
      const text = await builtInPipeline(name, [...PIPELINE_ADDITIONS, 'security-audit']);
      for (const comment of plain.match(/# .*/g)) assert.ok(text.includes(comment), comment);
      assert.match(text, /# Liza starts it.*\n +security-audit-pair:/);

      const pipeline = parsePipeline(text, name);
      assert.deepEqual([...pipelineWarnings(pipeline, Object.keys(pipeline.roles))], []);
      assert.equal(analysisPairsOf(pipeline).wholes.at(-1), 'security-audit-pair');
      const [{ to, trigger }] = rolePairOf(pipeline, 'security-audit-pair').routes;
      assert.deepEqual([to, trigger], ['coding-pair', 'auto']);
      assert.equal(pipeline.roles['sprint-analyzer'].type, 'orchestrator');
      assert.equal(orchestratorOf(pipeline), name === 'full' ? 'orchestrator' : undefined);
      assert.deepEqual(
        rolePairOf(pipeline),
        rolePairOf(parsePipeline(await builtInPipeline(), '')),
      );
    });
  }

  it('suggests the nearest name', async () => {
    await assert.rejects(builtInPipeline('ful'), /Did you mean "full"/);
    await assert.rejects(builtInPipeline('full', ['security_audit']), /"security-audit"\?/);
  });
});

describe('readPrompts', () => {
  let folder, root;
  const read = (file) =>
    readPrompts(root, { roles: { plain: {}, scribe: { 'prompt-file': file } } });

  before(async () => {
    folder = await mkdtemp(join(tmpdir(), 'liza-'));
    root = join(folder, 'repo');
    await mkdir(join(root, 'roles'), { recursive: true });
    await writeFile(join(folder, 'outside.md'), 'Not ours');
    await symlink('../outside.md', join(root, 'link.md'));
    await writeFile(join(root, 'roles/scribe.md'), '\uFEFFWrite.\r\nPlainly.\r\n');
    await writeFile(join(root, 'empty.md'), '\n');
    await writeFile(join(root, 'most.md'), 'x'.repeat(8192));
    await writeFile(join(root, 'long.md'), 'x'.repeat(8193));
  });
  after(() => rm(folder, { recursive: true }));

  it('reads a file as people save it, of up to 8 KB', async () => {
    assert.deepEqual(await read('./roles/scribe.md'), { scribe: 'Write.\nPlainly.' });
    assert.equal((await read('most.md')).scribe.length, 8192);
  });

  it('refuses one that is outside, missing, empty or too long, and names the role', async () => {
    for (const [file, cause] of [
      ['../outside.md', /role scribe is "..\/outside.md", which is not a path inside/],
      ['link.md', /not a path inside/],
      [join(root, 'most.md'), /not a path inside/],
      ['gone.md', /no such file/],
      ['roles', /is a folder/],
      ['empty.md', /is empty/],
      ['long.md', /larger than 8192 bytes/],
    ]) {
      await assert.rejects(read(file), cause);
    }
  });
});
