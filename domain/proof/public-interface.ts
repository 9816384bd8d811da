import type { SgNode } from '@ast-grep/napi';
import { type Language, rootOf } from './syntax.js';

const HOLDS_MEMBERS =
  /^(class(_declaration|_definition)?|abstract_class_declaration|impl_item|mod_item)$/;
const IS_TYPE = /^((interface|type_alias|enum|type)_declaration|(struct|enum|type|trait)_item)$/;
const PRIVATE: Record<Language, RegExp> = {
  javascript: /^(private |protected |#|(static )?_|(const|let|var) [^=]*= require\()/,
  python: /^(async )?((def|class) )?_(?!_)/,
  go: /^(func (\([^)]*\) )?|type |var |const )[a-z_]/,
  rust: /^(?!pub |impl\b)/,
  java: /^(?!(@\w+\s+)*public )/,
};

const kindOf = (node: SgNode): string => String(node.kind());
const flat = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The first body at or below `node`, by way of what only wraps or names a declaration. */
function bodyOf(node: SgNode): SgNode | undefined {
  const own = node.field('body' as never);
  if (own) return own;
  const wraps =
    /^(export_statement|decorated_definition|(lexical|variable)_declaration|variable_declarator|expression_statement|assignment_expression)$/;
  const inner = wraps.test(kindOf(node))
    ? node.children().findLast((one) => one.isNamed())
    : undefined;
  return inner && bodyOf(inner);
}

function linesOf(node: SgNode, language: Language, isOfTrait = false): string[] {
  const [kind, text] = [kindOf(node), node.text()];
  if (!node.isNamed() || kind.endsWith('comment') || (PRIVATE[language].test(text) && !isOfTrait))
    return [];
  if (language === 'go' && /^(var|const) \(/.test(text))
    return [...text.matchAll(/^\t([A-Z]\w*)/gm)].map(
      ([, name]) => `${text.split(' ')[0]} ${name} = …`,
    );
  const isType = [node, ...(kind === 'export_statement' ? node.children() : [])].some((one) =>
    IS_TYPE.test(kindOf(one)),
  );
  if (isType && !kind.startsWith('trait')) return [flat(text.replace(/\/\/.*|\/\*[^]*?\*\//g, ''))];

  const body = /^(if|for|while|try|with|switch)/.test(kind) ? undefined : bodyOf(node);
  if (!body) {
    if (/^(module\.exports\s*=|export\s*[{*]|pub (use|mod) |__all__\b|from \.)/.test(text))
      return [flat(text.replace(/[(:][^]*/, (rest) => (language === 'javascript' ? ' …' : rest)))];
    // A constant's value is part of the answer, and its name is not.
    return /^(export |exports\.|pub |(const|var) [A-Z]|[A-Z_]+\s*[:=])/.test(text)
      ? [`${flat(text.split('=')[0] ?? '')} = …`]
      : [];
  }
  const head = flat(
    text
      .slice(0, body.range().start.index - node.range().start.index)
      .replace(/#.*/g, (comment) => (language === 'python' ? '' : comment)),
  );
  const owner = body.parent();
  if (!owner || !(HOLDS_MEMBERS.test(kindOf(owner)) || isType)) return [head];
  const members = body
    .children()
    .flatMap((one) => linesOf(one, language, isType || / for /.test(head)));
  const inside = (member: string): string => (language === 'python' ? member : `{ ${member} }`);
  return [head, ...members.map((member) => `${head} ${inside(member)}`)];
}

const DECLARED = /^(?:async |abstract )?(?:function\*?|class|const|let|var) +([\w$]+)/;
const EXPORTED =
  /\b(?:exports(?:\.[\w$]+)?\s*=|export(?: default| type| =)?)\s*(\{[^}]*\}|[\w$]+)/g;

/** In JavaScript a declaration is private, unless the module hands its name out. */
function isHelper(node: SgNode, exported: string[]): boolean {
  const [head = ''] = node.text().split('\n');
  const name = DECLARED.exec(head)?.[1];
  return name !== undefined && !exported.includes(name) && !/\bexports\b/.test(head);
}

/** What callers can use in `after` and not in `before`: names and signatures, with no body. */
export function newInterface(before: string, after: string, language: Language): string[] {
  const [old = [], now = []] = [before, after].map((source) => {
    const exported = [...source.matchAll(EXPORTED)].flatMap(([, names = '']) =>
      names.split(/[^\w$]+/),
    );
    return rootOf(source, language)
      .children()
      .filter((node) => language !== 'javascript' || !isHelper(node, exported))
      .flatMap((node) => linesOf(node, language));
  });
  return now.filter((line) => !old.includes(line));
}
