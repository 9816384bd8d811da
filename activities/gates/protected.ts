import picomatch from 'picomatch';
import type { Gate } from './gate.js';

/** A change to one of `protected_paths` merges only once a person has approved it too. */
export const protectedGate: Gate = {
  name: 'protected',
  runsPrograms: false,
  judge({ site, changes }) {
    const globs = site.settings.config.protectedPaths.map((glob) => glob.normalize());
    // On some disks a name in another letter case or Unicode form is the same file.
    const isProtected = picomatch(globs, { dot: true, nocase: true });
    const findings = changes
      .filter(({ path }) => isProtected(path.normalize()))
      .map(({ path, status }) => ({
        subject: path,
        detail: `The protected file ${path} is ${status}.`,
        needs: 'person' as const,
      }));
    return Promise.resolve({ findings, outcome: globs.length ? undefined : 'exempt' });
  },
};
