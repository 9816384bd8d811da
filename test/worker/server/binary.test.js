import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { findExecutable } from '#dist/adapters/system/executables.js';
import { listFolder, readText } from '#dist/adapters/system/files.js';
import { ensureTemporalBinary, findTemporalBinary } from '#dist/worker/server/binary.js';
import { downloadRelease } from '#dist/worker/server/release.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const version = (server) => `echo "temporal version 1.0.0 (Server ${server}, UI 2.0.0)"`;
const quiet = () => {};

describe('the Temporal binary', () => {
  let home, mirror, cached;

  beforeEach(async () => {
    home = await enterThrowawayHome();
    cached = home.path('liza/cache/temporal/temporal');
    mirror = createServer((request, response) => {
      mirror.requests.push(request.url);
      mirror.answer(response);
    });
    Object.assign(mirror, { requests: [], answer: (response) => response.writeHead(404).end() });
    await once(mirror.listen(0, '127.0.0.1'), 'listening');
    mirror.url = `http://127.0.0.1:${mirror.address().port}`;

    // A PATH of the test's own, which holds neither a real temporal nor a real conda.
    await home.shellScript('real-temporal', version('1.31.0'));
    for (const tool of ['tar', 'gzip', 'mkdir', 'cp']) {
      await symlink(await findExecutable(tool), home.path('bin', tool));
    }
    delete process.env.LIZA_TEMPORAL_BIN;
    Object.assign(process.env, { PATH: home.path('bin'), LIZA_TEMPORAL_MIRROR: `${mirror.url}/` });
  });

  afterEach(() => {
    mirror.close().closeAllConnections();
    return home.remove();
  });

  const installConda = (name, binary = 'real-temporal') =>
    home.shellScript(
      name,
      `echo "$*" >> "$HOME/conda-calls"
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/bin" && cp "$HOME/bin/${binary}" "$2/bin/temporal"`,
    );

  it('is looked for without installing or writing anything', async () => {
    await installConda('micromamba');
    assert.equal(await findTemporalBinary(), undefined);
    assert.deepEqual(await listFolder(home.root), ['bin']);
    assert.deepEqual(mirror.requests, []);
  });

  it('comes from LIZA_TEMPORAL_BIN, else PATH, else the cache', async () => {
    await installConda('conda');
    await ensureTemporalBinary(quiet);
    assert.equal(await findTemporalBinary(), cached);
    const onPath = await home.shellScript('temporal', version('2.0.0'));
    assert.equal(await findTemporalBinary(), onPath);
    process.env.LIZA_TEMPORAL_BIN = home.path('bin/real-temporal');
    assert.equal(await findTemporalBinary(), home.path('bin/real-temporal'));
  });

  it('is not an old temporal on PATH, nor another program of that name', async () => {
    for (const body of [version('1.22.4'), 'echo "Usage: temporal DATE"; exit 2']) {
      await home.shellScript('temporal', body);
      assert.equal(await findTemporalBinary(), undefined);
    }
  });

  it('refuses a LIZA_TEMPORAL_BIN that is missing, a folder or not executable', async () => {
    await writeFile(home.path('plain'), '');
    for (const path of [home.path('absent'), home.root, home.path('plain')]) {
      process.env.LIZA_TEMPORAL_BIN = path;
      await assert.rejects(ensureTemporalBinary(quiet), {
        code: 'server',
        message: /^LIZA_TEMPORAL_BIN is .* not an executable file\. Set it/,
      });
    }
  });

  it('is installed once, from conda-forge alone, however many processes ask', async () => {
    await installConda('micromamba');
    const callers = [1, 2, 3].map(() =>
      home.node(`import { ensureTemporalBinary } from '#dist/worker/server/binary.js';
        console.log(await ensureTemporalBinary(() => {}));`),
    );
    for (const caller of callers) assert.equal(await caller.nextLine(), cached);
    assert.match(
      await readText(home.path('conda-calls')),
      /^create .* --override-channels -c conda-forge temporalio-cli\n$/,
    );
    assert.deepEqual((await listFolder(home.path('liza/cache/temporal'))).sort(), [
      'lock',
      'temporal',
    ]);
    assert.deepEqual(mirror.requests, []);
  });

  it('names each failure and every other way, when it cannot be had', async () => {
    await home.shellScript('mamba', 'echo "nothing provides temporalio-cli" >&2; exit 1');
    const error = await ensureTemporalBinary(quiet).catch((thrown) => thrown);
    assert.equal(error.code, 'server');
    assert.match(error.message, /From conda-forge: mamba failed: nothing provides/);
    assert.match(error.message, /From the official release 1\.8\.2: .*HTTP 404/);
    assert.match(error.message, /brew.*LIZA_TEMPORAL_BIN.*LIZA_TEMPORAL_MIRROR.*TEMPORAL_ADDRESS/s);
    assert.match(mirror.requests.join(), /^\/v1\.8\.2\/temporal_cli_1\.8\.2_\w+_a..64\.tar\.gz$/);
  });

  it('is not cached when it does not run', async () => {
    await home.shellScript('broken', 'exit 127');
    await installConda('micromamba', 'broken');
    await assert.rejects(ensureTemporalBinary(quiet), /does not run on this machine/);
    assert.equal(existsSync(cached), false);
  });

  it('refuses a mirror that is not a URL', async () => {
    process.env.LIZA_TEMPORAL_MIRROR = home.root;
    await assert.rejects(ensureTemporalBinary(quiet), /LIZA_TEMPORAL_MIRROR must be an http/);
  });

  describe('as a release archive', () => {
    let archive, release;

    beforeEach(async () => {
      await execa('cp', ['bin/real-temporal', 'temporal'], { cwd: home.root });
      await execa('tar', ['-czf', 'release.tar.gz', 'temporal', 'bin'], { cwd: home.root });
      archive = await readFile(home.path('release.tar.gz'));
      release = { url: mirror.url, sha256: createHash('sha256').update(archive).digest('hex') };
      mirror.answer = (response) => response.end(archive);
    });

    const download = async (deadline = new AbortController().signal) =>
      downloadRelease(release, await mkdtemp(home.path('draft-')), deadline);

    it('is unpacked when its checksum is the expected one', async () => {
      assert.match((await execa(await download())).stdout, /Server 1\.31\.0/);
    });

    it('is refused when a mirror serves anything but the pinned bytes', async () => {
      await assert.rejects(ensureTemporalBinary(quiet), {
        message: new RegExp(`has the SHA-256 ${release.sha256}, not [0-9a-f]{64}`),
      });
      assert.deepEqual(await listFolder(home.path('liza/cache/temporal')), ['lock']);
    });

    it('fails when the connection breaks half way', async () => {
      mirror.answer = (response) =>
        response.write(archive.subarray(0, 9), () => response.destroy());
      await assert.rejects(download(), /could not download/);
    });

    it('gives up at the deadline on a mirror that stalls', async () => {
      const deadline = new AbortController();
      mirror.answer = (response) => response.write('x', () => deadline.abort());
      await assert.rejects(download(deadline.signal), /could not download .*aborted/);
    });
  });
});
