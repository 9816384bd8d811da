import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger } from '#dist/adapters/store/ledger.js';
import { crashScenario } from '#support/crashes.js';
import { planTasks, randomFrom, STORY } from './plan.js';
import { verify } from './verify.js';

// The parts whose death halts all work for seconds come up less often.
const WEIGHTS = {
  cli: 3,
  supervisor: 3,
  worker: 3,
  server: 2,
  runner: 5,
  agent: 4,
  check: 4,
  all: 1,
};
const DECK = Object.entries(WEIGHTS).flatMap(([part, weight]) => Array(weight).fill(part));
const LONGEST_GAP_MS = 1200;
const WAIT_FOR_VICTIM_MS = 2500;
const SCRIPT = /^\S*sh (\S+agent\.sh|-c \. "\$SAY")/;
const STALL_MS = 90_000;

class Round {
  kills = [];
  pickUps = [];
  killed = new Set();
  isOver = false;

  constructor(world) {
    this.world = world;
    this.ledger = new Ledger({ store: `${world.repo.root}/.git/liza` });
  }

  /** Changes whenever any task takes a step. */
  progress = () => this.ledger.allTasks().reduce((sum, { step }) => sum + step, 0);

  /** The person, who types `liza run` again only if that very command was killed. */
  async attend() {
    for (;;) {
      const { signal, exitCode, all } = await this.world.liza('run');
      if (signal !== 'SIGKILL') return assert.equal(exitCode, 0, all);
      if (this.isOver) return;
    }
  }

  async watchForStall() {
    for (let seen, since; !this.isOver; await sleep(500)) {
      if (this.progress() !== seen) [seen, since] = [this.progress(), Date.now()];
      if (Date.now() - since < STALL_MS) continue;
      assert.fail(`No task moves.\n${(await this.world.liza('status')).all}`);
    }
  }

  async living(part) {
    const { everything, parts, lines } = this.world;
    if (part !== 'agent' && part !== 'check') return parts(part);
    const pids = lines(part === 'agent' ? 'runs' : 'checks').map((line) => line.split(' ').at(-1));
    // In a sandbox the script is known by its job, and is older than its subshells.
    const all = (await everything()).sort((a, b) => a.pid - b.pid);
    const isIt = (id) => (one) =>
      String(one.pid) === id || (one.job === id && SCRIPT.test(one.command));
    return pids.flatMap((id) => all.find(isIt(id)) ?? []);
  }

  /** Gives the pids and jobs that it killed: none if no such part came to life in time. */
  async strike(part, choice) {
    const isNearLimit = this.ledger.openTasks().some(({ streaks }) => streaks.killed >= 3);
    // An agent that keeps dying blocks its task, as it should.
    if (isNearLimit && (part === 'agent' || part === 'all')) return [];
    if (part === 'all') {
      const jobs = (await this.world.freeze()).flatMap(({ job }) => job ?? []);
      return [...jobs, ...(await this.world.reboot())];
    }
    for (const end = Date.now() + WAIT_FOR_VICTIM_MS; Date.now() < end; await sleep(100)) {
      const living = await this.living(part);
      const victim = living[Math.floor(choice * living.length)];
      if (victim?.kill()) return [victim.pid, victim.job ?? []].flat();
    }
    return [];
  }

  async timePickUp(part) {
    const [began, before] = [Date.now(), this.progress()];
    while (this.progress() === before && !this.isOver) await sleep(50);
    if (!this.isOver) this.pickUps.push({ part, ms: Date.now() - began });
  }

  async wreak(random, limit) {
    for (let calm; this.kills.length < limit && !this.isOver;) {
      const [gap, card, choice] = [random(), random(), random()];
      await sleep(gap * LONGEST_GAP_MS);
      const part = DECK[Math.floor(card * DECK.length)];
      const pids = this.isOver ? [] : await this.strike(part, choice);
      if (!pids.length) continue;
      for (const pid of pids) this.killed.add(pid);
      this.kills.push(part);
      if (!['worker', 'server', 'all'].includes(part)) continue;
      // Half of these are left to recover, and are timed. The rest are hit again as they do.
      calm = !calm;
      if (calm) await this.timePickUp(part);
    }
  }
}

/** Takes `size` tasks to the end under at most `kills` kills, then verifies the outcome. */
export const chaosRound = ({ seed, size, kills }) =>
  crashScenario(STORY, async (world) => {
    const random = randomFrom(seed);
    const tasks = planTasks(random, size);
    await world.add(...tasks);
    const round = new Round(world);
    const wreaking = round.wreak(random, kills);
    try {
      await Promise.race([round.attend(), round.watchForStall(), wreaking.then(() => never)]);
      round.isOver = true;
      await wreaking;
      const counts = await verify(world, tasks, round.killed);
      return { counts, kills: round.kills, pickUps: round.pickUps };
    } catch (error) {
      round.isOver = true;
      await wreaking;
      console.error(`Seed ${seed}, after killing: ${round.kills.join(' ')}`);
      console.error(world.file('.liza/alerts.log'));
      throw error;
    }
  });

const never = new Promise(() => {});
