import type { Friction, RunFacts } from './finding.js';
import { groupsOf } from './measures.js';

/** With no run, it was a check or a set-up command that met it. */
export interface SandboxDenial {
  detail: string;
  task?: string;
  run?: RunFacts;
}

export const sandboxDenials = (denials: SandboxDenial[]): Friction[] =>
  groupsOf(denials, ({ detail }) => detail).map((same) => {
    const detail = same[0]?.detail ?? '';
    const [title = '', line = ''] = detail.split('. To allow it: ');
    return {
      kind: 'denial',
      title,
      count: same.length,
      tasks: [...new Set(same.flatMap(({ task }) => task ?? []))],
      runs: same.flatMap(({ run }) => run ?? []),
      excerpt: detail,
      remedy: `If the work needs it, add this to .liza/config.yaml: ${line}`,
    };
  });
