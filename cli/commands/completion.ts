import { SCRIPTS } from '../features/completion/scripts.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg } from '../shared/flags.js';

export default class Completion extends LizaCommand<typeof Completion> {
  static override summary =
    'Print the script with which Tab completes commands, flags and task ids.';
  static override examples = [
    'liza completion bash > ~/.local/share/bash-completion/completions/liza',
    'liza completion zsh > "${fpath[1]}/_liza"',
    'liza completion fish > ~/.config/fish/completions/liza.fish',
  ];
  static override args = {
    shell: requiredArg('Your shell.', [...SCRIPTS.keys()]),
  };

  protected perform(): Promise<Outcome> {
    const { shell } = this.args;
    const script = SCRIPTS.get(shell) ?? '';
    return Promise.resolve({ result: { shell, script }, text: script, isAnswer: true });
  }
}
