import { chooseAgents } from '../../activities/project/choose-agents.js';
import { Git } from '../../activities/git/git.js';
import { fullDisk } from '../../activities/system/disk.js';
import { lizaHome } from '../../activities/system/places.js';
import { LizaError, messageOf } from '../../domain/errors.js';
import { liveWorker } from '../../worker/presence.js';
import { findTemporalBinary } from '../../worker/server/binary.js';
import { connectClient } from '../../worker/server/connection.js';
import { currentEndpoint } from '../../worker/server/endpoint.js';
import { LizaCommand, type Outcome } from '../base.js';
import { describeSettings, settingsForRun } from '../starting.js';
import { table } from '../terminal.js';

async function gitVersion(): Promise<string> {
  const version = await new Git('/').run(['version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > 2 || minor >= 38) return version;
  throw new Error(`${version} cannot merge without a checkout. Install git 2.38 or later.`);
}

async function server(): Promise<string> {
  const endpoint = await currentEndpoint();
  if (endpoint) {
    await (await connectClient(endpoint)).connection.close();
    return `answers at ${endpoint.address}`;
  }
  const binary = await findTemporalBinary();
  return binary ? `not running; will use ${binary}` : 'not installed; the first run fetches it';
}

export default class Doctor extends LizaCommand<typeof Doctor> {
  static override summary = 'Check that Liza can work here, and say what to mend.';

  protected async perform(): Promise<Outcome> {
    const checks: { name: string; ok: boolean; detail: string }[] = [];
    async function check(name: string, look: () => Promise<string>): Promise<boolean> {
      const found = await look().then(
        (detail) => ({ ok: true, detail }),
        (error: unknown) => ({ ok: false, detail: messageOf(error) }),
      );
      checks.push({ name, ...found });
      return found.ok;
    }

    await check('git', gitVersion);
    await check('temporal', server);
    if (await check('repository', async () => (await this.place()).project.root)) {
      const place = await this.place();
      const { root } = place.project;
      const settings = settingsForRun(place, false);
      if (
        await check('config', async () =>
          describeSettings(await settings)
            .slice(1)
            .join('; '),
        )
      ) {
        await check('agents', async () => {
          const agents = await chooseAgents((await settings).config, root);
          return describeSettings({ ...(await settings), agents })[0] ?? '';
        });
      }
      await check('worker', async () =>
        (await liveWorker(place.project)) ? 'running' : 'not running',
      );
      await check('disk', async () => {
        const full = await fullDisk([root, lizaHome()]);
        if (full) throw new Error(`The disk of ${full} is full. Free some space.`);
        return 'has room';
      });
    }
    const text = table(checks.map(({ name, ok, detail }) => [ok ? 'ok' : 'FAIL', name, detail]));
    if (checks.every(({ ok }) => ok)) return { result: { checks }, text };
    throw new LizaError('validation', `Liza cannot work here yet.\n${text}`);
  }
}
