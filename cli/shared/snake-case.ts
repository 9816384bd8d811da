const snake = (key: string): string => key.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`);

/** For a stored record in `--json`. Its own keys stay too, since programs may rely on them. */
export function withSnakeCase<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withSnakeCase) as Value;
  if (typeof value !== 'object' || !value) return value;
  const entries = Object.entries(value).flatMap(([key, part]: [string, unknown]) => {
    const shown = withSnakeCase(part);
    return [key, snake(key)].map((name) => [name, shown]);
  });
  return Object.fromEntries(entries) as Value;
}
