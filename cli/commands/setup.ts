import { carryOut } from '../features/setup/carry-out.js';
import { clisIn, setupFlags } from '../features/setup/flags.js';
import { planSetup } from '../features/setup/plan-setup.js';
import { reportOf } from '../features/setup/setup-report.js';
import { askGoLiza } from '../features/setup/wizard.js';
import { mayAsk } from '../output/questions.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { forceFlag, switchFlag, textFlag } from '../shared/flags.js';

export default class Setup extends LizaCommand<typeof Setup> {
  static override summary = 'Install the contract and skills, and turn pairing on for your CLIs.';
  static override description =
    'Run it again after an upgrade. Your own files and edits are kept. liza run works without this step.';
  static override examples = ['liza setup --claude --codex --dry-run', 'liza setup --remove'];
  static override flags = {
    ...setupFlags,
    'agent-tools': textFlag('FILE', 'Your own AGENT_TOOLS.md.'),
    remove: switchFlag('Undo the set-up: all of it, or that of the CLIs named.', {
      exclusive: ['agent-tools', 'existing', 'move-go-liza'],
    }),
    force: forceFlag,
  };

  protected async perform(): Promise<Outcome> {
    const { flags } = this;
    const { remove, existing, 'agent-tools': tools } = flags;
    const moveGoLiza = flags['move-go-liza'] || (!remove && mayAsk(flags) && (await askGoLiza()));
    const agentTools = tools === undefined ? undefined : this.pathOf(tools);
    const setup = await planSetup({
      clis: clisIn(flags),
      remove,
      existing,
      agentTools,
      moveGoLiza,
    });
    if (!flags['dry-run']) await carryOut(setup);
    const report = reportOf(setup, flags);
    if (remove || flags['dry-run'] || report.needsPerson) return report;
    const next = setup.choices?.activations.length
      ? 'Next: start your CLI in a repository. There, liza init adds GUARDRAILS.md.'
      : 'Next: name your CLIs, as in: liza setup --claude';
    return { ...report, text: `${report.text}\n${next}` };
  }
}
