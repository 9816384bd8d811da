import { Args, Flags } from '@oclif/core';
import { LizaError } from '../../domain/errors.js';
import { LizaCommand, type Outcome } from '../base.js';
import { schemaOutcome } from '../schemas.js';

export default class Config extends LizaCommand<typeof Config> {
  static override summary = 'Print the JSON Schema of .liza/config.yaml, for editors.';
  static override examples = ['liza config schema'];
  // Upstream's get and set, with whatever follows them, get an answer and not a parser's error.
  static override strict = false;
  static override flags = {
    replace: Flags.boolean({ hidden: true }),
    reason: Flags.string({ hidden: true }),
  };
  static override args = {
    action: Args.string({ description: 'schema', required: true, ignoreStdin: true }),
  };

  protected perform(): Promise<Outcome> {
    if (this.args.action === 'schema') return schemaOutcome('config');
    throw new LizaError(
      'usage',
      'liza config has one action, schema. To read or change a setting, open .liza/config.yaml; ' +
        'liza validate checks it.',
    );
  }
}
