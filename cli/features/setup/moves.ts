import { entryAt, LeftAlone, linkAt, withTilde } from './disk.js';
import { ofKind, type Trace } from './manifest.js';
import type { InstallPlan } from './plan.js';

/** Moves a file or folder to the first free name like `wished`, and gives that name. */
export function moveAside(plan: InstallPlan, path: string, wished: string): string {
  let to = wished;
  for (let number = 2; plan.holds(to); number++) to = `${wished}.${number}`;
  plan.add({ action: 'move', path, to });
  plan.traces.push({ kind: 'moved', path, to });
  return to;
}

/** A link is only noted, because it may lie on another disk, and a relative one would break. */
export function unlink(plan: InstallPlan, path: string, target: string): void {
  plan.add({ action: 'delete', path });
  plan.traces.push({ kind: 'unlinked', path, target });
}

/** The moves that did happen, and have not been undone. */
export const standingMoves = ({ earlier }: InstallPlan): Trace[] => [
  ...ofKind(earlier, 'moved').filter(({ to }) => entryAt(to)),
  ...ofKind(earlier, 'unlinked'),
];

export function moveBack(plan: InstallPlan): void {
  for (const trace of standingMoves(plan)) {
    const { path } = trace;
    plan.attempt(path, [trace], () => {
      if (trace.kind === 'unlinked' && plan.holds(path) && linkAt(path) === trace.target) return;
      if (plan.holds(path)) {
        const waiting = trace.kind === 'moved' ? withTilde(trace.to) : "the Go Liza's link";
        throw new LeftAlone(`it holds your changes, and ${waiting} belongs there. Move it away`);
      }
      if (trace.kind === 'moved') plan.add({ action: 'move', path: trace.to, to: path });
      if (trace.kind === 'unlinked') plan.add({ action: 'link', path, target: trace.target });
    });
  }
}
