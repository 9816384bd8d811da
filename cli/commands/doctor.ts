import { chooseAgents } from '../../adapters/project/choose-agents.js';
import { knownFlakes } from '../../adapters/project/known-flakes.js';
import { requireRecentGit } from '../../adapters/project/repository.js';
import { resolveSettings } from '../../adapters/project/resolve-settings.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { liveWorker } from '../../adapters/project/worker-presence.js';
import { chooseIsolation, describeIsolation } from '../../adapters/sandbox/isolation.js';
import { fullDisk } from '../../adapters/system/disk.js';
import { lizaHome } from '../../adapters/system/places.js';
import { messageOf, validationError } from '../../domain/engine/errors.js';
import { listSome } from '../../domain/engine/text.js';
import { findTemporalBinary } from '../../worker/server/binary.js';
import { connectClient } from '../../worker/server/connection.js';
import { currentEndpoint } from '../../worker/server/endpoint.js';
import { describeAgents, describeWork } from '../client/starting.js';
import { groupAt } from '../features/repos/group.js';
import { isWorkspace } from '../features/setup/workspace.js';
import { examineGroup, examineServices } from '../features/tickets/examine.js';
import { table } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';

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
  static override description =
    'It looks at the machine, the config, the agent CLIs, the tracker and the forge.';
  static override examples = ['liza doctor', 'liza doctor --json'];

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

    await check('git', requireRecentGit);
    await check('temporal', server);
    // The checks below name whatever makes this fail.
    const group = await groupAt(this.pathOf('.'), { say: this.say }).catch(() => undefined);
    const isAbove = group && (await isWorkspace(group.top));
    if (!isAbove && (await check('repository', async () => (await this.place()).project.root))) {
      const place = await this.place();
      const { root } = place.project;
      const settings = resolveSettings(place.project, place.repository.top);
      const describeConfig = async (): Promise<string> => {
        await readPipeline(root);
        const flakes = Object.keys(await knownFlakes(place.project));
        return [
          ...describeWork(await settings),
          ...(flakes.length ? [`Known flakes: ${listSome(flakes, 10)}`] : []),
        ].join('\n');
      };
      if (await check('config', describeConfig)) {
        await check('agents', async () =>
          describeAgents(await chooseAgents((await settings).config, root)),
        );
        await check('sandbox', async () => {
          const { config } = await settings;
          return describeIsolation(await chooseIsolation(config), config);
        });
        if (!group) checks.push(...(await examineServices(root, await settings)));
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
    if (group) checks.push(...(await examineGroup(group)));
    const text = table(
      checks.flatMap(({ name, ok, detail }) =>
        detail
          .split('\n')
          .map((line, at) => (at ? ['', '', line] : [ok ? 'ok' : 'FAIL', name, line])),
      ),
    );
    if (checks.every(({ ok }) => ok)) return { result: { checks }, text };
    const error = validationError(`Liza cannot work here yet.\n${text}`);
    throw Object.assign(error, { details: { checks } });
  }
}
