import { edit } from '../../dashboard/input/dialog.js';
import type { Key } from '../../dashboard/input/terminal.js';
import { providerOf } from '../agents.js';
import type { Router } from '../router.js';
import type { Wish } from '../worktrees.js';

export const FIELDS = ['task', 'name', 'agent', 'model', 'effort', 'autonomy'] as const;
export type FieldName = (typeof FIELDS)[number];

/** The dialog for a new worktree. Routing fills each field until the person has touched it. */
export class Form {
  focus: FieldName = 'task';
  private readonly own: Partial<Record<FieldName, { value: string; cursor: number }>> = {};

  constructor(
    readonly project: string,
    private readonly router: Router,
  ) {}

  get suggestion(): ReturnType<Router['suggest']> {
    return this.router.suggest(this.own.task?.value ?? '', this.own.agent?.value);
  }

  field(name: FieldName): { value: string; cursor: number } {
    const { agent, model, effort } = this.suggestion;
    const value = { task: '', name: '', autonomy: 'normal', agent, model, effort }[name] ?? '';
    return this.own[name] ?? { value, cursor: value.length };
  }

  /** Undefined for a field that takes text. */
  optionsOf(name: FieldName): string[] | undefined {
    const provider = providerOf(this.field('agent').value);
    if (name === 'agent') return this.router.agents;
    if (name === 'effort') return ['', ...(provider?.efforts ?? [])];
    if (name !== 'autonomy') return undefined;
    return provider?.interactive?.offersFullAutonomy ? ['normal', 'full'] : ['normal'];
  }

  get wish(): Wish {
    const [task, name, agent = '', model, effort, autonomy] = FIELDS.map(
      (one) => this.field(one).value.trim() || undefined,
    );
    return {
      project: this.project,
      task,
      name,
      agent,
      model,
      effort,
      autonomy: autonomy === 'full' ? 'full' : 'normal',
    };
  }

  press(key: Key): void {
    const { focus } = this;
    const down = { tab: 1, down: 1, backtab: -1, up: -1 }[key.name];
    const across = { right: 1, ' ': 1, left: -1 }[key.name];
    const options = this.optionsOf(focus);
    if (down) this.focus = FIELDS.at((FIELDS.indexOf(focus) + down) % FIELDS.length) ?? focus;
    else if (!options) edit((this.own[focus] = this.field(focus)), key);
    else if (across) {
      const value =
        options.at((options.indexOf(this.field(focus).value) + across) % options.length) ?? '';
      this.own[focus] = { value, cursor: 0 };
      // They were chosen for another agent.
      if (focus === 'agent') this.own.model = this.own.effort = this.own.autonomy = undefined;
    }
  }
}
