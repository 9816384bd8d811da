const FILLER = /^(the|and|not|for|self|this|retu|let|cons|else|with|new|add|fix|case)$/;

/** The beginnings of words, so that "rounded" meets `roundUp`. */
const stemsOf = (text: string): string[] =>
  (text.match(/[A-Za-z][a-z]{2,}/g) ?? [])
    .map((word) => word.slice(0, 4).toLowerCase())
    .filter((stem) => !FILLER.test(stem));

/** Whether a task has a word of this code. What it speaks of deserves a test. */
export function speaksOf(task: string, code: string): boolean {
  const asked = new Set(stemsOf(task));
  return stemsOf(code).some((stem) => asked.has(stem));
}
