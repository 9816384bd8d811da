import assert from 'node:assert/strict';
import { builtInPipeline } from '#dist/adapters/project/user-config.js';
import { crashScenario } from '#support/crashes.js';
import { openTerminal } from '#support/tmux.js';

const ESCAPES = String.raw`\033]0;stolen\007\033]2;stolen\033\\\033[1;1HOVERWRITTEN\033[2J\033[?1049l\302\233H\033c`;
const STATE = '#{alternate_on} #{cursor_flag} #{wrap_flag} #{pane_title}';

const doer = `case $LIZA_ROLE/$LIZA_ITERATION in
  code-planner/*) liza set-task-output $LIZA_TASK --output '[{"desc":"Planned work","done_when":"B","scope":"Any"}]' ;;
  coder/1) printf 'Reading 漢字 ${ESCAPES} done\\n'; wait_for ask
    liza mark-blocked $LIZA_TASK --reason "$(printf 'Which ${ESCAPES} base?')"; exit ;;
esac; echo "work $LIZA_ITERATION" > $LIZA_TASK.txt; submit`;

describe('the dashboard', () => {
  it('takes a run from its first task to a plan, and leaves the run going and the terminal sane', async () => {
    const files = {
      'specs/vision.md': '# Goal\n',
      '.liza/pipeline.yaml': await builtInPipeline('full'),
    };
    const reviewer = '[ -n "$LIZA_WAKE" ] || approve';
    await crashScenario({ doer, reviewer, files }, async (world) => {
      const terminal = await openTerminal(world);
      const { at, enter, shows } = terminal;
      await enter('stty -g > "$MARKS/stty"; echo BEFORE');
      const before = await terminal.ask(STATE);
      await enter('liza tui; echo "status $?"; stty -g >> "$MARKS/stty"');
      await shows(/repo idle[^]*a adds a task/);

      await at('a', /Add a task/);
      await enter('--Sum 漢字 "$(touch pwned)"\r');
      await shows(/To do 1[^]*--Sum 漢字/);
      await at('r', /running[^]*Doing 1/);
      await at('2', /coder-1 +coder +script +(<1|\d+)m/);
      const output = await at('Enter', /Reading 漢字 .*OVERWRITTEN.* done/);
      assert.match(output, /^ repo running[^]*2 Output/);
      await world.mark('ask');
      await at('Escape', /No agent is at work/);
      const asking = await at('1', /Needs you 1.*\n.*u unblock.*\n.*Which .* base\?/);
      assert.match(asking, /^ repo running/);
      assert.equal(await terminal.ask('#{pane_title}'), before.split(' ')[3]);

      // Pasted, these would kill the task.
      await terminal.paste('Ky');
      await at('K', /Kill sum.*\?/);
      await at('n', (screen) => !screen.includes('Kill'));
      await world.kill('worker');
      await at('u', /Unblock sum/);
      await terminal.paste('Use base\nten');
      await at('Enter', /1 merged +◆ 0 for you[^]*Done 1/);
      assert.match(world.runs('doer')[1].prompt, /Use base\nten/);
      await at('Enter', /Done when[^]*Web UI +http:\/\/127/);
      await at('3', /\+work 2/);
      await at('Right', /unblocked[^]*Use base[^]*approved by/);
      await at('Right', /passed +secrets/);
      await at('Right Escape', /Done 1/);

      await at('c', /Call a checkpoint\?/);
      await at('y', /◆ checkpoint +r resume/);
      await at('r', /◆ 0 for you/);
      await world.ok('init', 'Goal', '--entry-point', 'technical-spec', '--yes');
      await shows(/g proceed.*\n.*Go on to coding-pair\?/);
      await at('Tab g', /Planned work/);

      await at('q', /BEFORE[^]*goes on in the background[^]*status 0/);
      assert.equal(await terminal.ask(STATE), before);
      const [then, now] = world.lines('stty');
      assert.equal(now, then);
      assert.equal((await world.ok('status')).mode, 'running');
    });
  });
});
