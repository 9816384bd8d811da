import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { desktopCommand } from '#dist/adapters/notify/programs.js';
import { send } from '#dist/adapters/notify/send.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { withWebhook } from '#support/webhook.js';

const NOTICE = {
  title: '-u "x"',
  text: '<!here> @all [a](b) & \\n $(touch ran)\x1b[2J\0',
  id: '7',
};
const SHOWN = '<!here> @all [a](b) & \\n $(touch ran)';

describe('notification channels', () => {
  let cwd;
  beforeEach(() => (cwd = mkdtempSync(join(tmpdir(), 'liza-'))));
  afterEach(() => rmSync(cwd, { recursive: true }));
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const post = (HOOK, more) =>
    send('webhook', NOTICE, { settings: { webhookEnv: 'HOOK' }, env: { HOOK }, ...more });
  const run = (command, more) => send('command', NOTICE, { settings: { command }, cwd, ...more });

  it('posts text that mentions nobody and links nowhere', () =>
    withWebhook(async ({ url, posts }) => {
      assert.equal(await post(url), undefined);
      const text = '-u "x"\n&lt;!here&gt; @\u200ball [a]\u200b(b) &amp; \\n $(touch ran)';
      assert.deepEqual(posts, [
        { text, mrkdwn: false, unfurl_links: false, unfurl_media: false, id: '7' },
      ]);
    }));

  it('tells a passing failure from a lasting one, and never shows the address', () =>
    withWebhook(async (hook) => {
      const found = [];
      for (hook.status of [503, 429, 404, 302]) found.push(await post(hook.url));
      hook.status = 0;
      found.push(await post(hook.url, { timeoutMs: 50 }), await post(''), await post('hush-hush'));
      assert.deepEqual(
        found.map(({ isLasting }) => Number(Boolean(isLasting))),
        [0, 0, 1, 1, 0, 1, 1],
      );
      const settings = { webhookEnv: 'HOOK', command: 'echo "no $HOOK" >&2; exit 4' };
      found.push(await run('', { settings, env: { HOOK: hook.url } }));
      assert.equal(found.at(-1).reason, 'It ended with status 4. no [redacted]');
      assert.doesNotMatch(JSON.stringify(found), /hush/);
      assert.throws(
        () => parseConfig(`notify: { webhook_env: "${hook.url}" }`, 'config'),
        ({ message }) => /not a variable's name/.test(message) && !/hush/.test(message),
      );
    }));

  it('gives a command its text on stdin and in variables', async () => {
    assert.equal(
      await run('cat > in; printf %s "$LIZA_NOTIFY_ID $LIZA_NOTIFY_TEXT" > env'),
      undefined,
    );
    assert.deepEqual([read('in'), read('env')], [`-u "x"\n${SHOWN}\n`, `7 ${SHOWN}`]);
    assert.ok(!existsSync(join(cwd, 'ran')));
  });

  it('ends a command that hangs', async () => {
    assert.deepEqual(await run('sleep 600; true', { timeoutMs: 50 }), {
      reason: 'It took over 0.05 s.',
    });
  });

  it('hands the desktop its text as arguments', async () => {
    const options = { settings: { desktop: true }, cwd, env: { PATH: cwd } };
    assert.match((await send('desktop', NOTICE, options)).reason, /is not on PATH/);
    const [program, ...args] = desktopCommand({ ...NOTICE, text: SHOWN }, process.platform);
    writeFileSync(join(cwd, program), '#!/bin/sh\nprintf "%s\\n" "$@" > args', { mode: 0o755 });
    assert.equal(await send('desktop', NOTICE, options), undefined);
    assert.equal(read('args'), `${args.join('\n')}\n`);
    const notice = { title: '-t', text: '<b>"\\' };
    assert.deepEqual(desktopCommand(notice, 'linux').slice(-3), ['--', '-t', '&lt;b&gt;"\\\\']);
    assert.deepEqual(desktopCommand(notice, 'darwin').slice(-4), ['end run', '--', '-t', '<b>"\\']);
  });
});
