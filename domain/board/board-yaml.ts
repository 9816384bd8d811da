import { LineCounter, parseDocument, visit } from 'yaml';
import { stateError } from '../engine/errors.js';
import { syntaxFault } from '../yaml/syntax.js';

/** The data of a board's file. Unlike a config it has free-form parts, so its scalars have types. */
export function parseBoardYaml(text: string, file: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const broken = syntaxFault(document, text);
  if (broken) {
    const { line } = lineCounter.linePos(broken.offset);
    throw stateError(`${file}:${line}: ${broken.message}`);
  }
  // As numbers, the id 1.10 and the commit 0123e45 would lose their spelling.
  visit(document, {
    Scalar(_, node) {
      const { value, source = '' } = node;
      if (typeof value === 'number' && String(value) !== source) node.value = source;
    },
  });
  return document.toJS();
}
