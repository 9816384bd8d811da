import { Flags } from '@oclif/core';
import { loadPacks } from '../../adapters/packs/packs.js';
import {
  BUILT_IN_PIPELINES,
  builtInPipeline,
  PIPELINE_ADDITIONS,
  PIPELINE_FILE,
  readConfig,
  readPipelineText,
  readPrompt,
} from '../../adapters/project/user-config.js';
import { readUserFile } from '../../adapters/system/user-file.js';
import { LizaError, notFoundError, usageError } from '../../domain/engine/errors.js';
import { count } from '../../domain/engine/text.js';
import { drawMermaid, drawText } from '../../domain/input/pipeline/drawing.js';
import { edgesOf, entryPointsOf } from '../../domain/input/pipeline/graph.js';
import {
  loadPipeline,
  parsePipeline,
  type PipelineSource,
  rolePairOf,
} from '../../domain/input/pipeline/pipeline.js';
import { pipelineWarnings } from '../../domain/input/pipeline/warnings.js';
import type { Pack } from '../../domain/pack.js';
import { schemaOutcome } from '../output/schemas.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { listFlag, optionalArg, requiredArg } from '../shared/flags.js';

const SUMMARIES: Record<string, string> = {
  pair: 'A coder and a reviewer. The default.',
  'plan-and-code': 'A planner cuts a spec into tasks, and coders do them.',
  full: 'Epics, stories, architecture, plans, code and integration analysis.',
  'security-audit': "An audit of a goal's merged work, whose findings become fix tasks.",
  'sprint-analyzer': 'Lessons for later runs, at the end of each sprint.',
};

interface Row {
  name: string;
  summary?: string;
  pack?: string;
}

function list(packs: Pack[]): Outcome {
  const rows = (builtIn: string[], kind: 'pipelines' | 'additions'): Row[] => [
    ...builtIn.map((name) => ({ name, summary: SUMMARIES[name] })),
    ...packs.flatMap((pack) =>
      Object.entries(pack[kind]).map(([name, { description: summary }]) => ({
        name,
        summary,
        pack: pack.name,
      })),
    ),
  ];
  const line = ({ name, summary, pack }: Row): string =>
    `  ${name.padEnd(16)} ${[summary, pack && `(pack ${pack})`].filter(Boolean).join(' ')}`;
  const result = {
    pipelines: rows(BUILT_IN_PIPELINES, 'pipelines'),
    additions: rows(PIPELINE_ADDITIONS, 'additions'),
  };
  const text = [
    ...['Pipelines (liza init --pipeline NAME)', ...result.pipelines.map(line), ''],
    ...['Additions (--with NAME)', ...result.additions.map(line)],
  ].join('\n');
  return { result, text, isAnswer: true };
}

export default class PipelineCommand extends LizaCommand<typeof PipelineCommand> {
  static override summary =
    'Draw or check a pipeline, list the built-in ones, or print the schema.';
  static override examples = [
    'liza pipeline show full --format mermaid',
    'liza pipeline show plan-and-code --with security-audit --format yaml',
    'liza pipeline check',
  ];
  static override args = {
    action: requiredArg('What to do.', ['show', 'check', 'list', 'schema']),
    pipeline: optionalArg("A file, or a built-in pipeline's name. By default the project's."),
  };
  static override flags = {
    format: Flags.option({
      options: ['text', 'mermaid', 'yaml'] as const,
      summary: 'How to show it.',
      default: 'text',
    })(),
    with: listFlag('NAMES', 'Additions to merge into a built-in pipeline.'),
  };

  protected async perform(): Promise<Outcome> {
    const { action } = this.args;
    if (action === 'list') return list(await this.packs());
    if (action === 'schema') return schemaOutcome('pipeline');
    const { text, file } = await this.read();
    const source = loadPipeline(text, file);
    if (action === 'check') return this.check(source, file);

    const { pipeline } = source;
    const draw = { text: drawText, mermaid: drawMermaid, yaml: () => text.trimEnd() };
    const drawing = draw[this.flags.format](pipeline);
    const pairs = Object.keys(pipeline['role-pairs']).map((name) => {
      const { doer, reviewer, states } = rolePairOf(pipeline, name);
      return { name, doer: doer.name, reviewer: reviewer.name, states };
    });
    const transitions = edgesOf(pipeline).map(
      ({ name, source, to, trigger, cardinality, when }) => ({
        name,
        from: source,
        to,
        trigger,
        cardinality,
        when,
      }),
    );
    const entry_points = Object.fromEntries(entryPointsOf(pipeline));
    return { result: { pairs, transitions, entry_points, drawing }, text: drawing, isAnswer: true };
  }

  private async read(): Promise<{ text: string; file: string }> {
    const { pipeline: file } = this.args;
    const packs = await this.packs();
    const names = [...BUILT_IN_PIPELINES, ...packs.flatMap((pack) => Object.keys(pack.pipelines))];
    if (file !== undefined && names.includes(file)) {
      return { text: await builtInPipeline(file, this.flags.with, packs), file };
    }
    const builtIns = names.join(', ');
    if (this.flags.with) {
      throw usageError(`--with goes with a built-in pipeline. Name one: ${builtIns}.`);
    }
    if (file === undefined) {
      const text = await readPipelineText((await this.place()).project.root);
      if (text !== undefined) return { text, file: PIPELINE_FILE };
      return { text: await builtInPipeline(), file: 'pair' };
    }
    const text = await readUserFile(this.pathOf(file));
    if (text !== undefined) return { text, file };
    const message = `There is no file ${file}. Check the path, or name a built-in: ${builtIns}.`;
    throw notFoundError(message);
  }

  /** A file can be checked outside any repository. Its prompt files are then sought from here. */
  private async root(): Promise<string> {
    try {
      return (await this.place()).project.root;
    } catch (error) {
      if (error instanceof LizaError && error.code === 'project_root') return this.pathOf('.');
      throw error;
    }
  }

  /** A slip in the config is told elsewhere, and must not keep a pipeline from being checked. */
  private async packs(): Promise<Pack[]> {
    const root = await this.root();
    const config = await readConfig(root).catch(() => ({}));
    return loadPacks(root, config, this.say);
  }

  private async check({ pipeline, locate }: PipelineSource, file: string): Promise<Outcome> {
    const root = await this.root();
    for (const [name, { 'prompt-file': promptFile }] of Object.entries(pipeline.roles)) {
      const prompt = promptFile && (await readPrompt(root, promptFile));
      if (!prompt || 'text' in prompt) continue;
      const path = ['roles', name, 'prompt-file'];
      throw new LizaError('pipeline_config', locate({ path, message: prompt.problem }));
    }
    const { roles } = parsePipeline(await builtInPipeline('full', PIPELINE_ADDITIONS), 'full');
    const known = [{ roles }, ...(await this.packs())].flatMap((each) => Object.keys(each.roles));
    const warnings = [...pipelineWarnings(pipeline, known)].map(locate);
    const sizes = [
      count(Object.keys(pipeline.roles).length, 'role'),
      count(Object.keys(pipeline['role-pairs']).length, 'pair'),
      count(edgesOf(pipeline).length, 'transition'),
    ];
    const lines = warnings.map((warning) => `Warning: ${warning}`);
    return {
      result: { valid: true, warnings },
      text: [...lines, `${file} is valid: ${sizes.join(', ')}.`].join('\n'),
      isAnswer: warnings.length > 0,
    };
  }
}
