const WORD = /^([A-Z]?[a-z]*|[A-Z]*)$/;
const PASSPHRASE_LENGTH = 20;
const STAND_IN_WORDS = new Set(
  (
    'a access admin an ant api auth bot change changeme client default dev development do dummy ' +
    'example fake for goes here in insecure insert jwt key local me mock my not only pass password ' +
    'placeholder production real replace sample secret sk super test testing the this to token use ' +
    'value with your'
  ).split(' '),
);

/** Whether this is what people write where a secret would go: `dummy`, `your-api-key`, `<token>`. */
export function isStandIn(value: string): boolean {
  if (/^(<.*>|\[.*\]|\$\{.*\}|\$\(.*\)|\$[A-Z_]+|\*+)$|x{8}|X{8}/.test(value)) return true;
  const words = value.split(/[-_ ./]/);
  if (value.length < PASSPHRASE_LENGTH && words.every((word) => WORD.test(word))) return true;
  return words
    .map((word) => word.toLowerCase().replace(/\d{1,6}$/, ''))
    .every((word) => !word || STAND_IN_WORDS.has(word));
}

/** Long and varied enough that no honest text holds it by chance. */
export function isDistinctive(value: string): boolean {
  if (value.length < 16) return false;
  const counts = new Map<string, number>();
  for (const character of value) counts.set(character, (counts.get(character) ?? 0) + 1);
  const bitsEach = [...counts.values()]
    .map((count) => count / value.length)
    .reduce((sum, share) => sum - share * Math.log2(share), 0);
  return bitsEach >= 3 && (/\d/.test(value) || /[a-z][A-Z].*[a-z][A-Z]/.test(value));
}

const HEXADECIMAL = /^(0x)?[\da-f-]+$/i;
const COUNTING = /1234567|abcdefg|example/i;

/** Stricter than distinctive: a long name such as `readTokenFromEnv2`, or a path, is not random. */
export function isRandom(value: string): boolean {
  if (!isDistinctive(value) || isStandIn(value) || COUNTING.test(value)) return false;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return HEXADECIMAL.test(value) || pieces.join('').length / pieces.length < 3.6;
}
