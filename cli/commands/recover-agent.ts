import { orderAgent, reasonText } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { forceFlag, reasonFlag, requiredArg } from '../shared/flags.js';

export default class RecoverAgent extends LizaCommand<typeof RecoverAgent> {
  static override summary = "End an agent's run and start it again in the same conversation.";
  static override examples = ['liza recover-agent coder-1'];
  static override args = { agent: requiredArg('The agent id, as in liza get agents.') };
  static override flags = { reason: reasonFlag, force: forceFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const reason = await reasonText(place, this.flags.reason);
    return orderAgent(place, this.args.agent, { type: 'recover', reason, fresh: false });
  }
}
