import { parse } from 'csv-parse/sync';
import { LizaError, messageOf, validationError } from '../engine/errors.js';
import { cleanText } from '../tickets/rich-text.js';
import { quoted } from '../wording.js';
import { isState, type ListEntry, namesIn, priorityOf, reasonOfState } from './entry.js';

const COLUMNS = {
  id: /^(task |issue )?(id|key)$|^(#|no\.?)$/,
  title: /^(task |issue )?(title|name|summary)$|^(task|todo)$/,
  desc: /^(task )?(desc|description|details|body)$/,
  done: /^(done|done when|(acceptance )?criteria|acceptance|definition of done)$/,
  state: /^(status|state|completed?)$/,
  depends: /^(depends( on)?|dependenc(y|ies)|blocked by)$/,
  priority: /^priority$/,
  scope: /^scope$/,
  spec: /^spec( ref)?$/,
};
type Column = keyof typeof COLUMNS;

const SEPARATORS = [',', ';', '\t', '|'];
const MOST_TITLE_ROWS = 20;

const columnOf = (cell: string): Column | undefined => {
  const name = cell
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
  return (Object.keys(COLUMNS) as Column[]).find((column) => COLUMNS[column].test(name));
};

/** The line that names the most columns, with its separator. A title may stand above it. */
function headerIn(lines: string[]): { at: number; delimiter: string } | undefined {
  const candidates = lines.slice(0, MOST_TITLE_ROWS).flatMap((line, at) =>
    SEPARATORS.map((delimiter) => {
      const columns = line
        .replaceAll('"', '')
        .split(delimiter)
        .flatMap((cell) => columnOf(cell) ?? []);
      const hasText = columns.includes('title') || columns.includes('desc');
      return { at, delimiter, known: hasText ? columns.length : 0 };
    }),
  );
  return candidates.filter(({ known }) => known).sort((a, b) => b.known - a.known)[0];
}

export const isSpreadsheet = (file: string): boolean => /\.[ct]sv$/i.test(file);

function rowsOf(text: string, file: string): { cells: string[]; line: number }[] {
  const lines = text.split(/\r\n?|\n/);
  const header = headerIn(lines);
  if (!header)
    throw validationError(`${file} has no column named Title or Description. Add a header row.`);
  const rows: { cells: string[]; line: number }[] = [];
  try {
    parse(lines.fill('', 0, header.at).join('\n'), {
      delimiter: header.delimiter,
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record(cells: string[], { lines: line }) {
        if (cells.some((cell) => cell.trim()))
          rows.push({ cells: cells.map((cell) => cell.trim()), line });
        return undefined;
      },
    });
  } catch (error) {
    throw validationError(
      `${file} is not sound CSV (${messageOf(error)}). Save it again from the spreadsheet.`,
    );
  }
  return rows;
}

export function spreadsheetEntries(
  text: string,
  file: string,
): { entries: ListEntry[]; unread: string[] } {
  const [header, ...rows] = rowsOf(cleanText(text).replaceAll('\u00A0', ' '), file);
  const names = header?.cells ?? [];
  const columns = names.map(columnOf);
  const twice = columns.findIndex((column, at) => column && columns.indexOf(column) !== at);
  if (twice >= 0)
    throw validationError(
      `${file}: the column ${quoted(names[twice] ?? '')} repeats an earlier one. Rename or remove it.`,
    );

  const entries = rows
    .filter(({ cells }) => cells.join() !== names.join())
    .map(({ cells, line }): ListEntry => {
      const fault = (problem: string): LizaError => validationError(`${file}:${line}: ${problem}`);
      const cell = (column: Column): string | undefined =>
        cells[columns.indexOf(column)] || undefined;
      if (cells.slice(names.length).some(Boolean))
        throw fault(
          'this row has more cells than the header. Put text that holds the separator in quotes.',
        );
      const [title, ...rest] = [cell('title'), cell('desc')]
        .filter(Boolean)
        .join('\n\n')
        .split('\n');
      if (!title)
        throw fault('this row has no title or description. Fill one in, or delete the row.');
      // "Done" may head a column of ticks as well as one of criteria.
      const isTick = isState(cell('done') ?? '');
      return {
        key: cell('id'),
        title,
        details: rest.join('\n'),
        done: isTick ? undefined : cell('done'),
        dependsOn: namesIn(cell('depends') ?? ''),
        leftOut: reasonOfState(cell('state')) ?? (isTick ? reasonOfState(cell('done')) : undefined),
        fields: {
          priority: priorityOf(cell('priority')),
          scope: cell('scope'),
          spec: cell('spec'),
        },
      };
    });
  return { entries, unread: names.filter((name, at) => name && !columns[at]) };
}
