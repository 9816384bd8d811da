import assert from 'node:assert/strict';
import { answers, issue, PLANNER } from '#support/plans.js';
import { eventually, scenario } from '#support/scenario.js';
import { ticketScenario } from '#support/tickets.js';
import { openTerminal } from '#support/tmux.js';

const WAITING = 'mark "$LIZA_TASK"; wait_for go; echo $LIZA_ITERATION > "$LIZA_TASK.txt"; submit';

describe('the dashboard', () => {
  it('is what liza run shows on a terminal, until the run ends or the person leaves [long]', () =>
    scenario({ doer: WAITING }, async (world) => {
      const { at, enter, shows } = await openTerminal(world);
      await enter('liza run One; echo "first $?"');
      await shows(/Doing 1/);
      await at('q', /in the background[^]*first 0/);
      await enter('clear; liza run; echo "second $?"');
      await shows(/Doing 1/);
      await at('C-c', /Pausing[^]*second 3/);
      await enter('clear; liza run; echo "third $?"');
      await shows(/repo running/);
      await world.mark('go');
      await shows(/Merged[^]*third 0/i);
      await enter('clear; liza run Two --plain; echo "fourth $?"');
      await shows(/two: merged[^]*fourth 0/);

      await enter('clear; liza | head -n 3; liza tui < /dev/null; liza');
      await shows(/^Runs your coding-agent CLIs[^]*needs a terminal[^]*● dashboard/);
      await at('Enter', /2 merged/);
    }));

  it('sends a note, ends and spawns agents, skips, kills, raises a budget, rejects, approves and lands [long]', () => {
    const config = { max_agents: 1, protected_paths: ['one.txt'], budget: { project_usd: 20 } };
    return scenario({ doer: WAITING, config }, async (world) => {
      const { at, enter, shows } = await openTerminal(world, { width: 140, height: 40 });
      const runs = (count) => eventually(`${count} runs`, () => world.runs('doer')[count - 1]);
      await world.add('one', 'two');
      await world.ok('start');
      await world.marked('one');
      await enter('liza tui');
      await shows(/coder-1 +coder/);
      await at('w', /A note for one/);
      await enter('Mind the gap');
      assert.match((await runs(2)).prompt, /Mind the gap/);
      await shows(/coder-1 +coder +script/);
      await at('t', /End coder-1\?/);
      await at('y', /claim released/);
      await runs(3);

      await at('s', /Spawn which role\?[^]*coder/);
      await at('Enter', /With which CLI\?[^]*script/);
      await at('Down Enter', /Doing 2[^]*a spawned slot/);
      await at('/', /Filter/);
      await enter('TWO');
      await shows(/Doing 1[^]*clear the filter/);
      await at('S', /Skip two\?/);
      await at('y', /◆ two.*\n.*You skipped it/);
      await at('Escape', /Doing 1/);
      await at('K', /Kill two\?/);
      await at('y', /✗ two/);
      await at('2 End t', /End the slot/);
      await at('y', /The slot is gone/);

      await at('1 b', /A new project_usd[^]*It is 20/);
      await enter('lots');
      await shows(/That did not work[^]*project_usd/);
      await at('q b', /A new project_usd/);
      await enter('35');
      await shows(/of \$35\.00/);
      await at('p', /repo paused/);
      await at('r', /repo running/);

      await world.mark('go');
      await shows(/◆ one +A approve +x reject/);
      await at('x', /Reject one/);
      await enter('Once more');
      await eventually('its second verdict', async () => {
        const task = await world.task('one');
        return task.iteration === 2 && task.awaits_approval;
      });
      await shows(/◆ one +A approve/);
      await at('A', /Approve one/);
      await at('y', /1 merged/);
      await at('L', /Land\?[^]*one\.txt/);
      await at('y', /Landed/);
      assert.equal(await world.repo.git('show', 'main:one.txt'), '2');
      await at('Q', /Stop every agent/);
      await at('y', /repo stopped/);
    });
  });

  it('asks for a review, and warns of red CI before it merges [long]', () => {
    const config = { reactions: { ci_failed: { action: 'notify' } } };
    return ticketScenario({ config }, async (world) => {
      const { service } = world;
      world.seed('Sum');
      await world.ok('run');
      await service.status((await world.pull(0)).number, {
        name: 'unit',
        state: 'failed',
        log: 'Red',
      });
      assert.match(
        (await world.expect(1, 'pr', '1-sum', '--merge')).message,
        /CI fails \(unit\).*--force/,
      );
      const { at, enter, shows } = await openTerminal(world);
      await enter('liza tui');
      await shows(/Needs you 1[^]*CI fails/);
      await at('Enter', /Pull request +http/);
      await at('v', /Ask whom\?/);
      await enter('reviewer');
      await world.pull(0, ({ reviewers }) => reviewers.includes('reviewer'));
      await at('m', /all the same\?[^]*Warning: CI fails \(unit\)/);
      await at('y', /1 merged/);
    });
  });

  it('plans a goal in a chat, and has the issues reviewed [long]', () =>
    scenario({ doer: PLANNER }, async (world) => {
      const three = ['store', 'api', 'page'].map((id) => issue(id));
      await answers(
        world,
        [{ goal: 'A shop', questions: ['For whom?', 'By when?'] }],
        [{ goal: 'A shop for cats', questions: [] }],
        [issue('all')],
        three,
      );
      const env = { EDITOR: 'sed -i s/Build/Draw/' };
      const { at, enter, shows } = await openTerminal(world, { env });
      await enter('liza tui --plan');
      await shows(/Plan a goal/);
      await enter('Add a shop');
      await shows(/You +Add a shop[^]*Planner +For whom\?/);
      await enter('Cats');
      await shows(/By when\?/);
      await at('Enter', /A shop for cats[^]*Is that right\?/);
      await at('Enter', /1\. Build all/);
      await at('r', /What should change\?/);
      await enter('Smaller');
      await shows(/3\. Build page/);
      await at('Escape', /The plan is saved/);
      await at('n', /Go on with: Add a shop/);
      await at('Enter', /3\. Build page[^]*a create/);
      await at('J', /1\. Build api.*\n.*2\. Build store[^]*a create/);
      await at('e', /2\. Draw store[^]*a create/);
      await at('Down d', /Delete issue 3\?/);
      await at('y', (screen) => !screen.includes('page') && screen.includes('a create'));
      await at('a', /Create 2 issues on the local board\?/);
      await at('y', /To do 2/);
      assert.deepEqual(
        (await world.ok('get', 'tasks')).map(({ description }) => description.split('\n')[0]),
        ['Build api', 'Draw store'],
      );
      assert.match(world.runs()[1].prompt, /Cats/);
      assert.equal(world.runs().length, 4);
    }));
});
