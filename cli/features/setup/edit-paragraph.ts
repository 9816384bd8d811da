// A paragraph is added so that cutting it out gives back the very bytes, final newline or none.

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export function appendParagraph(text: string, lines: string): string {
  const end = lineEndOf(text);
  const body = lines.replaceAll('\n', end);
  if (!text) return body + end;
  return text.endsWith('\n') ? text + end + body + end : text + end + end + body;
}

/** `from` is the start of its first line, and `to` the end of its last, before the line end. */
export function cutParagraph(text: string, from: number, to: number): string {
  const [head, tail] = [text.slice(0, from), text.slice(to)];
  const end = lineEndOf(text.slice(from, to));
  const without = (part: string): string =>
    part.endsWith(end) ? part.slice(0, -end.length) : part;
  if (!tail) return without(without(head));
  if (!head) return tail.replace(/^(\r?\n){1,2}/, '');
  return (head.endsWith(`\n${end}`) ? without(head) : head) + tail.replace(/^\r?\n/, '');
}
