import { readFileSync } from 'node:fs';
import { packagePath } from '#src/adapters/system/places.js';
import { ExportedTask } from '#src/domain/board/exported-task.js';
import { parsePipeline } from '#src/domain/input/pipeline/pipeline.js';

export const FULL_TEXT = readFileSync(packagePath('pipelines/full.yaml'), 'utf8');
export const FULL = parsePipeline(FULL_TEXT, 'full.yaml');
export const LEASE = '2026-03-01T10:00:00+02:00';

/** A task as the Go Liza writes it. */
export const row = (id, status, fields) => ({
  ...{ id, status, description: `Do ${id}`, done_when: 'It is done', spec_ref: 'README.md' },
  ...fields,
});

export const boardOf = (rows, rest) => ({
  ...{ isUpstream: true, agents: [], pipelineState: {}, ...rest },
  tasks: rows.map((each) => ExportedTask.parse(each)),
});
