import { Args, Flags } from '@oclif/core';
import { LizaError } from '../../domain/engine/errors.js';
import { LizaCommand, optionalArg, type Outcome } from '../shared/base.js';
import { hasTerminal } from '../features/run/dashboard.js';
import { ACTIONS } from '../features/workspace/actions.js';
import { attach, ensureEngine } from '../features/workspace/engine/server.js';
import { requireTmux } from '../features/workspace/engine/tmux.js';
import { addProjects, mainCheckoutOf } from '../features/workspace/projects.js';
import { readShelf } from '../features/workspace/shelf.js';

export default class Workspace extends LizaCommand<typeof Workspace> {
  static override summary = 'Work with agents side by side, each in a worktree of its own.';
  static override description = 'With no action it opens the workspace, which needs tmux.';
  static override examples = [
    'liza workspace',
    'liza workspace add-project ../api --group shop',
    'liza workspace new "Fix the login form" --agent claude',
    'liza workspace review fix-the-login-form',
    'liza workspace list --json',
  ];
  static override args = {
    action: Args.string({
      description: 'What to do.',
      options: Object.keys(ACTIONS),
      ignoreStdin: true,
    }),
    subject: optionalArg('A worktree, a project, a path or a task, as the action needs.'),
  };
  static override flags = {
    project: Flags.string({
      summary: 'For new. The default is the repository that you are in.',
      helpValue: 'NAME',
    }),
    name: Flags.string({
      summary: 'For new. The default is made from the task.',
      helpValue: 'NAME',
    }),
    agent: Flags.string({
      summary: 'For new and route: an agent CLI, or shell.',
      helpValue: 'PROVIDER',
      aliases: ['provider'],
    }),
    model: Flags.string({ summary: "For new: the agent's model.", helpValue: 'MODEL' }),
    effort: Flags.string({ summary: 'For new: how hard the model thinks.', helpValue: 'EFFORT' }),
    autonomy: Flags.option({
      summary: 'For new: full asks for no permission.',
      options: ['normal', 'full'] as const,
    })(),
    yes: Flags.boolean({ char: 'y', summary: 'For new: take what routing suggests.' }),
    base: Flags.string({
      summary: 'For add-project and set-base: where new worktrees start.',
      helpValue: 'BRANCH',
    }),
    group: Flags.string({
      summary: 'For add-project: the group to list it under.',
      helpValue: 'NAME',
    }),
    pr: Flags.boolean({ summary: 'For review: end in a pull request.' }),
    force: Flags.boolean({ summary: 'For remove: although it has work that is on no remote.' }),
  };

  protected async perform(): Promise<Outcome> {
    const { action, subject } = this.args;
    const pathOf = (path: string): string => this.pathOf(path);
    if (action) return ACTIONS[action as keyof typeof ACTIONS]({ ...this.flags, subject, pathOf });

    await requireTmux();
    if (!hasTerminal() || this.flags.json)
      throw new LizaError(
        'usage',
        'The workspace needs a terminal. Here, use liza workspace list.',
      );
    if (process.env.LIZA_WORKSPACE_STATE)
      throw new LizaError('usage', 'You are in the workspace already. Ctrl-a goes to its sidebar.');
    if (!(await readShelf()).projects.length) {
      // Outside a repository, the sidebar asks for one.
      await mainCheckoutOf(pathOf('.'))
        .then((path) => addProjects(path, {}))
        .catch(() => undefined);
    }
    await ensureEngine();
    await attach();
    return { result: {}, text: 'The agents go on. liza workspace comes back to them.' };
  }
}
