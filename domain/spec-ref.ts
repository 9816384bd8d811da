/** A reference such as `docs/plan.md#Storage`. A URL has no file. */
export function splitRef(ref: string): { file?: string; heading?: string } {
  if (/^\w+:\/\//.test(ref)) return {};
  const [file = '', ...rest] = ref.split('#');
  return { file: file.trim().replace(/^(\.\/)+/, ''), heading: rest.join('#').trim() || undefined };
}
