export const append = (text) => (base) => base + text;

export const swap = (from, to) => (base) => {
  const at = base.indexOf(from);
  if (at < 0) throw new Error(`swap: text not found: ${from}`);
  return base.slice(0, at) + to + base.slice(at + from.length);
};

export const both = (first, second) => (base) => second(first(base));
