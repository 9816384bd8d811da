import assert from 'node:assert/strict';
import { glance, guess } from '#dist/cli/features/workspace/guessing.js';
import { suggest } from '#dist/cli/features/workspace/routing.js';

const NONE = { preference: [], kinds: {}, models: {} };
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const BOTH = new Map([
  ['claude', EFFORTS],
  ['codex', EFFORTS],
]);

const candidateFor = (task, preferences) => {
  const { agent, model = '-', effort = '-' } = suggest(task, { ...NONE, ...preferences }, BOTH);
  return `${agent} ${model} ${effort}`;
};

describe("the workspace's routing", () => {
  it('goes by kind, size and care, among the agents that are installed', () => {
    const seats = {
      'Fix a typo in the README': 'claude haiku low',
      'Add a --verbose flag': 'claude sonnet medium',
      'Show the author of a post': 'claude sonnet medium',
      'Why does the README build fail?': 'claude sonnet medium',
      'Review the payment code': 'codex - high',
      'Migrate the whole app to Postgres': 'claude opus xhigh',
      'Build the page in mockup.png': 'claude sonnet medium',
      '': 'claude - -',
    };
    for (const [task, seat] of Object.entries(seats)) assert.equal(candidateFor(task), seat, task);
  });

  it("puts the person's preferences first", () => {
    const own = {
      preference: ['gemini', 'codex'],
      kinds: { review: 'claude' },
      models: { codex: { small: 'mini' } },
    };
    assert.deepEqual(
      [candidateFor('Fix a typo', own), candidateFor('Review this', own)],
      ['codex mini low', 'claude sonnet medium'],
    );
  });
});

describe("an agent's screen", () => {
  /** The states over screens that are seen a second apart. */
  function statesOver(screens, sign = { state: 'idle', isGuess: true, at: 0 }) {
    let seen;
    const states = screens.map((text, second) => {
      seen = glance(seen, text, second * 1000);
      sign.state = guess(sign, seen, second * 1000) ?? sign.state;
      return sign.state;
    });
    return [...new Set(states)].join();
  }

  it('shows work, its end and a question, but takes no redraw for work', () => {
    assert.equal(statesOver([...'abcdeeee']), 'idle,working,done');
    assert.equal(statesOver([...'aaaabbbbb']), 'idle');
    assert.equal(statesOver(Array(4).fill('Run it? [y/N]\n\n')), 'idle,needs-you');
  });

  it('overrules hooks only once it has long stood still', () => {
    const working = () => ({ state: 'working', isGuess: false, at: 0 });
    assert.equal(statesOver(Array(14).fill('(y/n)'), working()), 'working');
    assert.equal(statesOver(Array(16).fill('Interrupted'), working()), 'working,idle');
  });
});
