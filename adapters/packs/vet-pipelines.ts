import { messageOf } from '../../domain/engine/errors.js';
import { withAdditions, type PipelinePart } from '../../domain/input/pipeline/additions.js';
import { parsePipeline } from '../../domain/input/pipeline/pipeline.js';
import type { Pack } from '../../domain/pack.js';
import { BUILT_IN_PIPELINES, builtInPipeline } from '../project/user-config.js';
import { packFault } from './contents.js';
import { textIn } from './read-pack.js';

function assertUsable(text: string, label: string): void {
  const roles = Object.entries(parsePipeline(text, label).roles);
  const [role] = roles.find(([, { 'prompt-file': file }]) => file !== undefined) ?? [];
  if (!role) return;
  throw packFault(
    `${label} gives ${role} a prompt-file, which would be sought in the project. List the role under roles in the manifest instead.`,
  );
}

function faultWith(stock: PipelinePart, addition: PipelinePart): string | undefined {
  try {
    assertUsable(withAdditions(stock, [addition]), `${stock.label} with ${addition.label}`);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Each pipeline must load, and each addition must fit at least one pipeline. */
export async function vetPipelines(pack: Pack, folder: string): Promise<void> {
  const stocks: PipelinePart[] = [];
  for (const name of BUILT_IN_PIPELINES) {
    stocks.push({ label: `the built-in pipeline ${name}`, text: await builtInPipeline(name) });
  }
  for (const { file } of Object.values(pack.pipelines)) {
    const text = await textIn(folder, file);
    assertUsable(text, file);
    stocks.push({ label: file, text });
  }
  for (const { file } of Object.values(pack.additions)) {
    const addition = { label: file, text: await textIn(folder, file) };
    const faults = stocks.map((stock) => faultWith(stock, addition));
    if (faults.every(Boolean)) throw packFault(`${file} fits no pipeline. ${faults[0]}`);
  }
}
