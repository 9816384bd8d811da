export const append = (text) => (base) => base + text;

export const swap = (from, to) => (base) => {
  if (!base.includes(from)) throw new Error('Not in the base file: ' + from);
  return base.replace(from, () => to);
};

export const both = (first, second) => (base) => second(first(base));
