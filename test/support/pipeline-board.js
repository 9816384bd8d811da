import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { packagePath } from '#src/adapters/system/places.js';
import { BoardIndex } from '#src/domain/board/board-index.js';
import { advance, holdOf } from '#src/domain/engine/pipeline/advance.js';
import { applyControlCommand, isControlCommand } from '#src/domain/engine/pipeline/commands.js';
import { Decision } from '#src/domain/engine/pipeline/decision.js';
import { joinStage, membersThatAre } from '#src/domain/engine/pipeline/join.js';
import { fire } from '#src/domain/pipeline/children.js';
import { applyBoardCommand } from '#src/domain/pipeline/commands.js';
import { applyEffect } from '#src/domain/pipeline/effects.js';
import { controlOf, newPipelineState, under } from '#src/domain/pipeline/state.js';
import { survey } from '#src/domain/pipeline/survey.js';
import { instancesOf } from '#src/domain/pipeline/transitions.js';
import { BoardPass } from '#src/domain/pipeline/board-pass.js';
import { parseConfig } from '#src/domain/input/config/config.js';
import {
  orchestrationPairOf,
  parsePipeline,
  rolePairOf,
} from '#src/domain/input/pipeline/pipeline.js';
import { limitsOf } from '#src/domain/engine/budget/limits.js';
import { obey } from '#src/domain/engine/task/obey.js';
import { nextStep } from '#src/domain/engine/task/step.js';
import { isFinished, statusOf } from '#src/domain/engine/task/task.js';
import { approval, newTask, OPEN_GATES, ran, through } from './tasks.js';

export const subtask = (desc, more) => ({ desc, done_when: 'Done', scope: 'Any', ...more });

/** The pipeline's rules and real tasks, with no workflows or files between them. */
export class Board {
  pipelineState = newPipelineState();
  tasks = new Map();
  specs = new Map();
  news = [];
  tip = 'tip-0';
  clock = Date.parse('2020-01-01');

  /** `edit` changes the full pipeline before it is loaded. */
  constructor({ config = {}, edit } = {}) {
    const written = parse(readFileSync(packagePath('pipelines/full.yaml'), 'utf8'));
    edit?.(written.pipeline);
    this.pipeline = parsePipeline(stringify(written), 'full.yaml');
    this.config = parseConfig(stringify(config), 'config.yaml');
  }

  now = () => ({
    time: new Date((this.clock += 1000)).toISOString(),
    limits: limitsOf(this.config),
  });

  pass(rules) {
    const { config, pipeline, specs } = this;
    const tasks = new BoardIndex(this.tasks.values());
    const view = { config, pipeline, tasks, specs, read: (text) => text };
    const pass = new BoardPass(this.pipelineState, { ...view, time: this.now().time });
    const result = rules(pass);
    this.news.push(...pass.news);
    for (const { id, rolePair, ...fields } of this.pipelineState.planned.splice(0))
      this.put(id, rolePair, fields);
    return result;
  }

  put(id, pair, fields = {}) {
    const pairOf = fields.agenda ? orchestrationPairOf : rolePairOf;
    const specHash = fields.specHash ?? this.specs.get(fields.specRef)?.hash;
    this.tasks.set(id, newTask(id, { ...fields, specHash, pair: pairOf(this.pipeline, pair) }));
  }

  add(id, pair, fields) {
    this.put(id, pair, fields);
    return this.settle();
  }

  survey(isRunning) {
    const given = { isRunning, tip: isRunning ? this.tip : undefined, isForCommand: !isRunning };
    return this.pass((pass) => survey(pass, given)) ?? this.survey(isRunning);
  }

  record({ control, effects }) {
    this.pipelineState = under(this.pipelineState, control);
    this.pass((pass) => effects.forEach((effect) => applyEffect(pass, effect)));
    this.pipelineState.revision += 1;
    return controlOf(this.pipelineState);
  }

  decide(rules, isRunning) {
    const facts = this.survey(isRunning);
    const decision = new Decision(controlOf(this.pipelineState), facts);
    const refused = rules(decision);
    if (refused) throw new Error(refused);
    if (decision.changesAnything) this.record(decision);
  }

  /** Does what the workflows would, until nothing more follows. */
  settle() {
    for (let before; before !== JSON.stringify(this.pipelineState);) {
      before = JSON.stringify(this.pipelineState);
      this.decide(advance, true);
      for (const order of this.pipelineState.orders) {
        this.tasks.set(order.task, obey(this.tasks.get(order.task), order, this.now()));
        this.play(order.task, []);
      }
      for (const due of this.pass(instancesOf).filter((one) => joinStage(one) === 'due'))
        this.pass((pass) => fire(pass, due.key, membersThatAre('delivered', due)));
    }
    return this;
  }

  command(command) {
    if (isControlCommand(command))
      this.decide((decision) => applyControlCommand(decision, command), false);
    else this.pass((pass) => applyBoardCommand(pass, command));
    return this.settle();
  }

  resume = () => this.command({ type: 'resume', afterPause: false });

  goal = (more) =>
    this.command({ type: 'set-goal', description: 'Ship', specRef: 'v.md', ...more });

  play(id, events) {
    const task = through(this.tasks.get(id), events, this.now());
    const isRetiring = nextStep(task) === 'retire';
    this.tasks.set(id, isRetiring ? through(task, [{ type: 'retired' }], this.now()) : task);
  }

  /** One run of the doer. */
  run(id, outcome, fields) {
    const claim = { type: 'claimed', baseCommit: this.tip, agent: 'agent-1' };
    this.play(id, [claim, (task) => ran(task, 'doer', outcome, { checkpoint: '{}', ...fields })]);
  }

  deliver(id, output) {
    const commit = `commit-${id}`;
    const mergesNothing = Boolean(this.tasks.get(id).pair.cleanState);
    this.run(id, { type: 'submitted' }, { output: output && JSON.stringify(output) });
    this.play(id, [{ type: 'committed', commit, baseCommit: this.tip, mergesNothing }]);
    if (!mergesNothing) this.play(id, [{ type: 'checked', commit, result: OPEN_GATES }]);
    const { quorum } = this.tasks.get(id).pair.policy.standard;
    const second = [{ type: 'claimed' }, approval(commit, { vendor: 'other' })];
    this.play(id, [approval(commit), ...(quorum > 1 ? second : [])]);
    if (mergesNothing) return this.settle();
    const result = { outcome: 'merged', mergeCommit: `tip-${id}`, onto: this.tip };
    this.play(id, [{ type: 'merge-answered', commit, result }]);
    this.tip = result.mergeCommit;
    return this.settle();
  }

  block(id, ...requests) {
    const reported = requests.length ? JSON.stringify(requests) : undefined;
    this.run(id, { type: 'blocked', reason: 'Stuck', questions: [] }, { reported });
    return this.settle();
  }

  cancel(id) {
    this.play(id, [{ type: 'cancel', reason: 'Not needed' }]);
    return this.settle();
  }

  /** Ends the open orchestration with these commands. */
  judge(...requests) {
    this.run(this.agenda.id, { type: 'silent' }, { reported: JSON.stringify(requests) });
    return this.settle();
  }

  status = (id) => statusOf(this.tasks.get(id));

  get open() {
    return [...this.tasks.values()]
      .filter((task) => !isFinished(task) && !task.agenda)
      .map(({ id }) => id);
  }

  get agenda() {
    return [...this.tasks.values()].find((task) => task.agenda && !isFinished(task));
  }

  get wakes() {
    return this.agenda?.agenda.map(({ wake, subject }) => `${wake} ${subject}`) ?? [];
  }

  get hold() {
    const { hold, parks } = holdOf(this.pipelineState);
    return hold && { ...hold, parks };
  }
}
