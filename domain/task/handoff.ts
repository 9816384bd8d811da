import type { Assignment } from './task.js';

/** A new attempt drops the notes, so this counts the present one's. */
export const handoffsLeft = ({ notes }: Assignment, max: number): number =>
  Math.max(0, max - notes.filter(({ kind }) => kind === 'handoff').length);
