import { join } from 'node:path';
import type { Project } from '../project/project.js';

export const EXPORT_HEADER =
  '# Liza writes this file from its workflows. Editing it changes nothing; liza export rebuilds it.\n';

export const exportPath = ({ root }: Pick<Project, 'root'>): string =>
  join(root, '.liza', 'state.yaml');

/** The project that wrote this export. It is read from the head, so the rest may be damaged. */
export const exportedProject = (text = ''): string | undefined =>
  /^project: "?([\w-]+)"?\n/m.exec(text)?.[1];
