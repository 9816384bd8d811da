import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Flags } from '@oclif/core';
import { assertProvidersExist, nameOf } from '../../activities/project/choose-agents.js';
import { ensureFolder } from '../../activities/project/folders.js';
import type { Settings } from '../../activities/project/settings.js';
import {
  builtInPipeline,
  CONFIG_FILE,
  PIPELINE_FILE,
  readConfig,
} from '../../activities/project/user-config.js';
import { writeText } from '../../activities/system/files.js';
import { readUserFile } from '../../activities/system/user-file.js';
import { LizaError, messageOf } from '../../domain/errors.js';
import { renderConfig } from '../../domain/input/config-template.js';
import { parseConfig } from '../../domain/input/config.js';
import { parsePipeline } from '../../domain/input/pipeline.js';
import type { Config } from '../../domain/settings.js';
import { LizaCommand, optionalArg, type Outcome } from '../base.js';
import { describeSettings, settingsForRun } from '../starting.js';

/** The person wrote no file, so a fault names no line of one. */
function configOfFlags(text: string): Config {
  try {
    return parseConfig(text, 'flags');
  } catch (error) {
    throw new LizaError('usage', messageOf(error).replace(/^flags(:\d+)*: /gm, ''));
  }
}

export default class Init extends LizaCommand<typeof Init> {
  static override summary = 'Write .liza/config.yaml and pipeline.yaml from what Liza detects.';
  static override description = 'Files that exist are kept. liza run works without this step.';
  static override args = { goal: optionalArg('Reserved for a goal to plan from.') };
  static override flags = {
    yes: Flags.boolean({ char: 'y', summary: 'Ask nothing.' }),
    config: Flags.string({ summary: 'A pipeline file to use.', helpValue: 'FILE' }),
    branch: Flags.string({ summary: 'The integration branch.' }),
    'post-worktree-cmd': Flags.string({ summary: 'The command that sets up a checkout.' }),
    'copy-worktree-env-files': Flags.boolean({ summary: 'Copy .env files to checkouts.' }),
    'default-cli': Flags.string({ summary: 'The provider for both roles.' }),
    'default-doer-cli': Flags.string({ summary: "The doer's provider." }),
    'default-reviewer-cli': Flags.string({ summary: "The reviewer's provider." }),
    'auto-resume': Flags.boolean({ hidden: true }),
    spec: Flags.string({ hidden: true }),
    'entry-point': Flags.string({ hidden: true }),
  };

  protected async perform(): Promise<Outcome> {
    const { flags } = this;
    if ((this.args.goal ?? flags.spec ?? flags['entry-point']) !== undefined) {
      const message = 'This release does not plan from a goal. Use liza run "…" or liza add-task.';
      throw new LizaError('usage', message);
    }
    const place = await this.place();
    const config = await readConfig(place.project.root);
    if (flags.branch !== undefined) {
      const asked = configOfFlags(JSON.stringify({ integration_branch: flags.branch }));
      config.integrationBranch = asked.integrationBranch;
    }
    // Both are made before either is written, so that a bad flag leaves nothing behind.
    const files = {
      [CONFIG_FILE]: this.configText(await settingsForRun(place, false, config)),
      [PIPELINE_FILE]: await this.pipelineText(),
    };
    await ensureFolder(place.project, '.liza');
    const result = { written: [] as string[], kept: [] as string[] };
    for (const [file, text] of Object.entries(files)) {
      const path = join(place.project.root, file);
      const isThere = existsSync(path);
      if (!isThere) await writeText(path, text);
      result[isThere ? 'kept' : 'written'].push(file);
    }
    const lines = [
      ...result.written.map((file) => `Wrote ${file}`),
      ...result.kept.map((file) => `Kept ${file} as it is. No flag changes it: edit it instead.`),
      ...describeSettings(await settingsForRun(place, false)),
      'Next: liza run "what you want done"',
    ];
    return { result, text: lines.join('\n') };
  }

  private configText({ agents, baseBranch, checks, config, setup }: Settings): string {
    const { flags } = this;
    const chosen = (role: 'doer' | 'reviewer'): string | undefined =>
      flags[`default-${role}-cli`] ?? flags['default-cli'] ?? (agents && nameOf(agents[role]));
    const run = flags['post-worktree-cmd'];
    const text = renderConfig({
      baseBranch,
      checks,
      integrationBranch: flags.branch ?? config.integrationBranch,
      doer: chosen('doer'),
      reviewer: chosen('reviewer'),
      setup: run?.trim() ? [{ run }] : setup,
      autoResume: flags['auto-resume'],
      copyWorktreeEnvFiles: flags['copy-worktree-env-files'],
    });
    assertProvidersExist({ ...configOfFlags(text), providers: config.providers });
    return text;
  }

  private async pipelineText(): Promise<string> {
    const file = this.flags.config;
    if (file === undefined) return builtInPipeline();
    const text = await readUserFile(this.pathOf(file));
    if (text === undefined)
      throw new LizaError('not_found', `There is no file ${file}. Check --config.`);
    parsePipeline(text, file);
    return text;
  }
}
