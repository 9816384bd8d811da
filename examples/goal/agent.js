// Every role of the full pipeline, with a script in place of a model.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { GOAL, QUANTITIES } from './project.js';

const { LIZA_TASK: task, LIZA_ROLE_PAIR: pair, LIZA_ROLE_TYPE: type } = process.env;
const NAMES = Object.keys(QUANTITIES);
const UNITS = Object.values(QUANTITIES).flatMap(Object.keys);

const liza = (...args) => execFileSync('liza', args, { stdio: 'inherit' });

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${text}\n`);
}

/** A model reads its task in the prompt. A script reads it in the id, which tells the task's descent. */
const placeAfter = (slug) => Number(new RegExp(`-${slug}-(\\d+)`).exec(task)[1]);

const subtask = (desc, scope, more) => ({ desc, done_when: `${scope} does that.`, scope, ...more });

const testOf = (name, from, claim) =>
  `import assert from 'node:assert/strict';\nimport * as ${name} from '../${from}';\n\n${claim}`;

// Each gives the task's output, if it has one.
const WORK = {
  'epic-planning-pair'() {
    const topics = [...NAMES, 'Entry point'];
    write(
      'specs/epics/units.md',
      `# Units\n\n${topics.map((t) => `## ${t}\n\nOne story.`).join('\n\n')}`,
    );
    return topics.map((topic, at) =>
      subtask(`Write the story for ${topic}`, `specs/stories/${at}.md`, {
        spec_ref: `specs/vision.md#${topic}`,
        epic_ref: `specs/epics/units.md#${topic}`,
      }),
    );
  },

  'us-writing-pair'() {
    const topic = NAMES[placeAfter('uw')];
    const wish = topic ? `convert any ${topic}` : 'import every unit from one file';
    write(`specs/stories/${placeAfter('uw')}.md`, `As a developer, I can ${wish}.`);
  },

  'architecture-main-pair'() {
    write(
      'specs/architecture/main.md',
      'One folder for each quantity, and one file for each unit.',
    );
    return NAMES.map((name) =>
      subtask(`Design the ${name} folder`, `specs/architecture/${name}.md`, {
        spec_ref: `specs/vision.md#${name}`,
        arch_ref: 'specs/architecture/main.md',
      }),
    );
  },

  'architecture-pair'() {
    const name = NAMES[placeAfter('ar')];
    write(`specs/architecture/${name}.md`, `Each file in ${name}/ exports toBase and fromBase.`);
    return [subtask(`Plan the code for ${name}`, `specs/plans/${name}.md`)];
  },

  'code-planning-pair'() {
    const name = NAMES[placeAfter('ar')];
    const units = Object.keys(QUANTITIES[name]);
    write(
      `specs/plans/${name}.md`,
      units.map((unit) => `## ${unit}\n\nOne file, one test.`).join('\n\n'),
    );
    return units.map((unit, at) =>
      subtask(`Add the ${unit}`, `${name}/${unit}.js`, {
        plan_ref: `specs/plans/${name}.md#${unit}`,
        depends_on: at ? ['0'] : [],
      }),
    );
  },

  'coding-pair'() {
    if (task.includes('-fix-')) {
      const lines = NAMES.flatMap((name) =>
        Object.keys(QUANTITIES[name]).map(
          (unit) => `export * as ${unit} from './${name}/${unit}.js';`,
        ),
      );
      write('index.js', lines.join('\n'));
      write(
        'test/index.test.js',
        testOf('units', 'index.js', `assert.equal(Object.keys(units).length, ${UNITS.length});`),
      );
      return;
    }
    const name = NAMES[placeAfter('ar')];
    const [unit, size] = Object.entries(QUANTITIES[name])[placeAfter('code')];
    write(
      `${name}/${unit}.js`,
      `export const toBase = (n) => n * ${size};\nexport const fromBase = (n) => n / ${size};`,
    );
    write(
      `test/${unit}.test.js`,
      testOf(unit, `${name}/${unit}.js`, `assert.equal(${unit}.fromBase(${unit}.toBase(2)), 2);`),
    );
  },

  'slice-integration-pair': () => [],

  // No plan covered the entry point. Only the look at the whole shows that.
  'integration-pair': () =>
    existsSync('index.js')
      ? []
      : [
          subtask('Export every unit from index.js', 'index.js', {
            spec_ref: 'specs/vision.md#Entry point',
          }),
        ],
};

if (type === 'orchestrator') {
  if (process.env.LIZA_WAKE.startsWith('INITIAL_PLANNING')) {
    const first = {
      id: 'units',
      desc: `Plan the epic: ${GOAL}`,
      done: 'Each section has a story.',
    };
    liza('add-tasks', '--tasks-file', JSON.stringify([first]));
  }
} else if (type === 'reviewer') {
  liza('submit-verdict', task, 'APPROVED');
} else {
  liza(
    'write-checkpoint',
    task,
    '--intent',
    `Do the work of ${pair}`,
    '--validation-plan',
    'Review',
  );
  const output = WORK[pair]();
  if (output) liza('set-task-output', task, '--output', JSON.stringify(output));
  liza('submit-for-review', task);
}
