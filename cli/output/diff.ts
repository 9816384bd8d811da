import parseDiff from 'parse-diff';

interface ChangedFile {
  name: string;
  added: number;
  removed: number;
  /** Its hunks, or else what became of it. */
  lines: string[];
}

export const filesInDiff = (diff: string): ChangedFile[] =>
  parseDiff(diff).map(({ from, to, additions, deletions, chunks, oldMode, newMode }) => {
    const name = [...new Set([from, to])].filter((path) => path !== '/dev/null').join(' → ');
    const lines = chunks.flatMap((hunk) => [hunk, ...hunk.changes]).map(({ content }) => content);
    if (oldMode && newMode && oldMode !== newMode) lines.unshift(`Mode ${oldMode} → ${newMode}`);
    if (!lines.length) lines.push('No lines to show: it is binary, empty or only renamed.');
    return { name, added: additions, removed: deletions, lines };
  });
