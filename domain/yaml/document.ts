import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter } from 'yaml';
import type { Document } from 'yaml';
import type { z } from 'zod';
import { LizaError, type ErrorCode } from '../engine/errors.js';
import { shown } from '../wording.js';
import { parseYaml } from './parse.js';
import { syntaxFault } from './syntax.js';
import { valueOf, type Value } from './values.js';

export type Path = readonly PropertyKey[];

/** As in `checks[0].cwd`. */
export function pathName(path: Path): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${shown(String(step))}`,
  );
  return steps.join('').replace(/^\./, '') || 'the file';
}

/** A YAML or JSON file that a person wrote. Each of its faults reads `file:line: cause. fix`. */
export class YamlDocument {
  readonly value: Value;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    text: string,
    private readonly file: string,
    private readonly code: ErrorCode,
  ) {
    const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    this.document = parseYaml(clean, this.lines);
    const broken = syntaxFault(this.document, clean);
    if (broken) throw this.faultAt(broken.offset, broken.message);
    this.value = valueOf(this.document.contents, (node, message) => {
      throw this.faultAt(offsetOf(node), message);
    });
  }

  /** The schema's messages go on from the name of their subject: "is missing. Add it." */
  read<T>(schema: z.ZodType<T>, nameOf = pathName): T {
    const result = schema.safeParse(this.value);
    if (result.success) return result.data;
    const { path = [], message } = result.error.issues[0] ?? {};
    throw this.fault(path, `${nameOf(path)} ${message}`);
  }

  fault(path: Path, message: string): LizaError {
    return this.faultAt(offsetOf(this.find(path).label), message);
  }

  /** The comment that ends an unquoted value, less its "#". */
  commentAfter(path: Path): string | undefined {
    const { node } = this.find(path);
    return isScalar(node) && node.type === 'PLAIN' ? (node.comment ?? undefined) : undefined;
  }

  /** Follows `path` as far as the file has it. `label` is the last key or list item met. */
  private find(path: Path): { node: unknown; label: unknown } {
    let node: unknown = this.document.contents;
    let label = node;
    for (const step of path) {
      if (isAlias(node)) return { node: undefined, label };
      if (isMap(node)) {
        const pair = node.items.find(({ key }) => isScalar(key) && key.source === step);
        // A single entry may stand where a list is expected.
        if (!pair && step === 0) continue;
        label = pair?.key ?? label;
        node = pair?.value;
      } else {
        node = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
        label = node ?? label;
      }
    }
    return { node, label };
  }

  private faultAt(offset: number, message: string): LizaError {
    const line = Math.max(1, this.lines.linePos(offset).line);
    return new LizaError(this.code, `${this.file}:${line}: ${message}`);
  }
}

const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
