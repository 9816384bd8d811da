import { isMap, isNode, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { LizaError } from '../../engine/errors.js';
import { quoted } from '../../wording.js';
import { YamlDocument } from '../../yaml/document.js';
import { isMapping } from '../../yaml/values.js';

/** A pipeline or an addition to one. */
export interface PipelinePart {
  /** For messages, such as `the built-in pipeline pair`. */
  label: string;
  text: string;
}

function graft(stock: YAMLMap, addition: YAMLMap): void {
  for (const entry of addition.items) {
    const there = stock.get(entry.key);
    // The parser gives the comment above a mapping's first key to the mapping.
    if (entry === addition.items[0] && isNode(entry.key)) {
      entry.key.commentBefore ??= addition.commentBefore;
    }
    if (isMap(there) && isMap(entry.value)) graft(there, entry.value);
    else if (isSeq(there) && isSeq(entry.value)) there.items.push(...entry.value.items);
    else if (!stock.has(entry.key)) stock.add(entry);
  }
}

/** As in `"coder" under roles`. */
function definitionsIn({ label, text }: PipelinePart): string[] {
  const document = new YamlDocument(text, label, 'pipeline_config');
  const pipeline = isMapping(document.value) ? document.value.pipeline : undefined;
  if (!isMapping(pipeline)) throw document.fault([], 'it has no "pipeline:" entries. Add them.');
  return Object.entries(pipeline).flatMap(([key, entries]) =>
    isMapping(entries) ? Object.keys(entries).map((name) => `${quoted(name)} under ${key}`) : [],
  );
}

/** The text of `stock` with the additions merged in. An addition may replace nothing. */
export function withAdditions(stock: PipelinePart, additions: PipelinePart[]): string {
  if (!additions.length) return stock.text;
  const owners = new Map<string, string>();
  for (const part of [stock, ...additions]) {
    for (const definition of definitionsIn(part)) {
      const owner = owners.get(definition);
      if (owner) {
        const message = `Both ${owner} and ${part.label} define ${definition}.`;
        throw new LizaError('pipeline_config', `${message} Rename it in one, or leave one out.`);
      }
      owners.set(definition, part.label);
    }
  }
  const document = parseDocument(stock.text);
  for (const { text } of additions) {
    graft(document.contents as YAMLMap, parseDocument(text).contents as YAMLMap);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
