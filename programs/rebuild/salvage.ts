import { join } from 'node:path';
import { parse } from 'yaml';
import type { Project } from '../../adapters/project/project.js';
import { textAt } from '../../adapters/records/copies.js';
import { exportPath } from '../../adapters/store/export-file.js';
import { sha256 } from '../../adapters/store/texts.js';
import { listFolder } from '../../adapters/system/files.js';
import { parseBoardYaml } from '../../domain/board/board-yaml.js';
import { ExportedTask } from '../../domain/board/exported-task.js';
import { decodeJson } from '../../domain/json.js';

type Row = Record<string, unknown>;

/** What can still be read of the files in `.liza/`, which may be damaged too. */
export interface Salvage {
  /** By id, as they were written. */
  rows: Map<string, Row>;
  /** The sections of `state.yaml` other than its tasks. */
  sections: Row;
  log: Row[];
}

/** Each piece that begins at `start` and is whole. A cut one is kept if what is left parses. */
function piecesOf<T>(text: string, start: RegExp): T[] {
  return text.split(start).flatMap((piece) => {
    const [whole = ''] = /^[^\0]*\n/.exec(piece) ?? [];
    try {
      return (parseBoardYaml(whole, '') as T | T[] | null) ?? [];
    } catch {
      return [];
    }
  });
}

async function archivedRows({ root }: Project): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  const objects = join(root, '.liza', 'archive', 'objects');
  for (const folder of await listFolder(objects)) {
    for (const name of await listFolder(join(objects, folder))) {
      const text = textAt(join(objects, folder, name)) ?? '';
      const yaml = decodeJson<{ value_yaml?: string }>(text)?.value_yaml;
      if (yaml && name === `${sha256(text)}.json`) rows.set(sha256(text), parse(yaml) as Row);
    }
  }
  return rows;
}

const lengthOf = (row: Row): number => (Array.isArray(row.history) ? row.history.length : 0);

export async function salvage(project: Project): Promise<Salvage> {
  const text = textAt(exportPath(project)) ?? '';
  const [tasks = '', list = ''] = /^tasks:\n((?:[ \0].*\n|\n)*)/m.exec(text) ?? [];
  const archived = [...(await archivedRows(project)).values()];
  const listed = piecesOf<Row>(list, /^(?= {2}- id: )/m).filter((row) => !row.terminal_archive);
  // An id can be used again, and a task is archived again once it is reverted: the latest counts.
  const rows = [...archived, ...listed]
    .filter((row) => ExportedTask.safeParse(row).success)
    .sort(
      (a, b) => String(a.created).localeCompare(String(b.created)) || lengthOf(a) - lengthOf(b),
    );
  const log = textAt(join(project.root, '.liza', 'log.yaml')) ?? '';
  return {
    rows: new Map(rows.map((row) => [String(row.id), row])),
    sections: Object.assign({}, ...piecesOf<Row>(text.replace(tasks, ''), /^(?=\w+:)/m)) as Row,
    log: piecesOf<Row>(log, /^(?=- timestamp: )/m),
  };
}

/** By hash, every text in the salvage, and every part of it as JSON. */
export function textsIn({ rows, sections }: Salvage): Map<string, string> {
  const texts = new Map<string, string>();
  const visit = (value: unknown): void => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (text) texts.set(sha256(text), text);
    if (value && typeof value === 'object') Object.values(value).forEach(visit);
  };
  [...rows.values(), sections].forEach(visit);
  return texts;
}
