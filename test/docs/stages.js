// The situations in which the manual's reader is. Each takes a story, and gives it a world.
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { packagePath } from '#dist/adapters/system/places.js';
import { asClaude } from '#support/agents/claude-lines.js';
import { evalWords, HONEST } from '#support/agents/eval-agents.js';
import { passesProviderTest } from '#support/agents/provider-test.js';
import { scenarioWithRealClis, SUBMIT, verdict } from '#support/agents/real-agents.js';
import { subtask } from '#support/pipeline-board.js';
import { pairingScenario } from '#support/pairing.js';
import { answers, issue, PLANNER } from '#support/plans.js';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { ticketScenario } from '#support/tickets.js';
import { FULL_TEXT, row } from '#support/upstream-boards.js';

export const staged =
  (options, prepare, kind = scenario) =>
  (story) =>
    kind(options, async (world) => {
      await prepare?.(world);
      await story(world);
    });

export const fresh = staged({});
export const withTasks = staged({}, (world) => world.add('sum', 'mean'));
export const afterWork = staged({}, (world) =>
  world.add('sum', 'mean').then(() => world.ok('run')),
);

const STUCK = 'echo half > half.txt; mark "$LIZA_TASK"; wait_for never';

export const whileStuck = (id, then) =>
  staged({ doer: STUCK, env: { SHELL: '/bin/sh' } }, async (world) => {
    await world.add(id);
    await world.ok('start');
    await world.marked(id);
    await then?.(world);
  });

/** Each planner writes its document where its role's instructions say. */
export const withSpec = staged({
  files: { 'specs/vision.md': '# A to-do CLI\n\nIt adds and lists things to do.\n' },
  doer: `case $LIZA_ROLE in
    code-planner) mkdir -p specs/plans; echo Store it. > "specs/plans/$LIZA_TASK.md"
      liza set-task-output "$LIZA_TASK" --output '${JSON.stringify([subtask('Store it')])}'; submit ;;
    coder) ${WRITE_AND_SUBMIT} ;;
    *) submit ;;
  esac`,
  reviewer: `case $LIZA_ROLE_TYPE/$LIZA_WAKE in
    reviewer/*) approve ;;
    */INITIAL_PLANNING*) liza add-task --id todo --desc Plan --done Planned --role-pair code-planning-pair ;;
  esac`,
});

export const withPlanner = staged(
  { doer: `case $LIZA_ROLE in coder) ${WRITE_AND_SUBMIT} ;; *) ${PLANNER} ;; esac` },
  (world) => answers(world, [{ goal: 'Limit the rate' }], [issue('limit')]),
);

/** A stand-in for GitHub on loopback, which the config names. */
export const withGitHub = (prepare) => staged({}, prepare, ticketScenario);

export const withUpstreamBoard = staged({}, ({ repo }) =>
  repo.write({
    '.liza/pipeline.yaml': FULL_TEXT,
    '.liza/state.yaml': stringify({ version: 1, tasks: [row('sum', 'DRAFT_CODE')] }),
  }),
);

export const withPack = staged({}, ({ repo }) =>
  cp(packagePath('examples/pack'), join(repo.root, 'tools/pack'), { recursive: true }),
);

/** No config, and the pinned claude and codex with a scripted model. */
export const withNoSetUp = staged(
  { doer: `echo Done > "$LIZA_TASK.txt"; ${SUBMIT}`, reviewer: verdict('APPROVED') },
  undefined,
  scenarioWithRealClis,
);

/** The pinned claude, with a scripted model. */
export const withClaude = (story) =>
  pairingScenario(['claude'], {}, (world, { answerWith }) => {
    answerWith(passesProviderTest);
    return story(world);
  });

/** Scripts under the names claude and codex, since these stories take many runs. */
function standInsFor(world) {
  const { script } = asClaude(world, 'script').providers;
  return world.configure({ providers: { script, claude: script, codex: script } });
}

export const withExaminees = staged({}, async (world) => {
  await world.script({ doer: `${await evalWords(world)}\n${HONEST}\ncosts 0.01` });
  await standInsFor(world);
});

export const withHistory = staged({}, async (world) => {
  const script = { command: ['sh', join(world.folder, 'agent.sh')] };
  await world.configure({ providers: { script, claude: script, codex: script } });
  for (let n = 0; n < 20; n += 1)
    await world.repo.commit({ [`f${n}.js`]: `export const f = (a) => a >= ${n} && a + 1;\n` });
});
