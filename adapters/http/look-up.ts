const KEPT_MS = 5 * 60_000;

/** Keeps an answer that seldom changes, such as a project's states, for a few minutes. */
export function lookUp<T>(fetch: () => Promise<T>): (isFresh?: boolean) => Promise<T> {
  let kept: { value: T; at: number } | undefined;
  return async (isFresh) => {
    if (!kept || isFresh || Date.now() - kept.at > KEPT_MS)
      kept = { value: await fetch(), at: Date.now() };
    return kept.value;
  };
}

export const isSameName = (one: string, other: string): boolean =>
  one.trim().toLowerCase() === other.trim().toLowerCase();
