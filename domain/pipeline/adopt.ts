import type { Course } from './state.js';
import type { Turn } from './turn.js';

const RECORDS = ['discoveries', 'anomalies', 'notes', 'specChanges', 'lessons'] as const;

function adoptGoalAndSprints({ course }: Turn, from: Partial<Course>): void {
  if (course.goal) return;
  const hasOwnSprint = course.pastSprints.length > 0 || (course.sprint.started && !from.goal);
  if (!hasOwnSprint) {
    course.sprint = from.sprint ?? course.sprint;
    course.pastSprints = from.pastSprints ?? [];
  }
  if (!from.goal) return;
  course.goal = from.goal;
  course.pastGoals = from.pastGoals ?? [];
  if (from.goal.status === 'IN_PROGRESS') course.sprint.goal = from.goal.id;
}

function adoptRecords({ course }: Turn, from: Partial<Course>): void {
  // Only Liza's own export says which notes the orchestrator has been given.
  const notes = from.notes?.map((note) => (from.raised ? note : { ...note, isHandled: true }));
  const given = { ...from, notes };
  for (const name of RECORDS) {
    if (!course[name].length) Object.assign(course, { [name]: given[name] ?? [] });
  }
  const { tripped, history } = course.breaker;
  if (from.breaker && !tripped && !history.length) course.breaker = from.breaker;
  // Changes that were undone have left the list, and their numbers stay used.
  const numbers = course.specChanges.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0));
  course.specChangeCount = Math.max(course.specChangeCount, numbers.length, ...numbers);
}

/**
 * Fills in from a board's file what the course lacks, and changes nothing that it has. Planned
 * tasks, orders and what was heard are never taken: a file can be edited, and these act.
 */
export function adopt(turn: Turn, from: Partial<Course>): void {
  const { course, scene } = turn;
  const isNew = !course.goal && !course.pastSprints.length && !Object.keys(course.firings).length;
  // A live course knows better than any file what became of the tasks that it has.
  const unknown = <T>(byTask: Record<string, T> = {}): Record<string, T> =>
    Object.fromEntries(
      Object.entries(byTask).filter(([key]) => isNew || !scene.tasks.has(key.split('/')[0] ?? '')),
    );
  if (isNew) {
    // Blocks were counted by the sequence of a task, which a rebuilt ledger gives anew.
    const raised = from.raised?.filter((key) => !key.startsWith('task ') || scene.tasks.size > 0);
    course.raised = [...new Set([...course.raised, ...(raised ?? [])])];
  }
  course.firings = { ...unknown(from.firings), ...course.firings };
  course.replanned = { ...unknown(from.replanned), ...course.replanned };
  course.assessments = { ...unknown(from.assessments), ...course.assessments };
  course.duties = Math.max(course.duties, from.duties ?? 0);
  // The next survey drops whatever does not wait any more.
  if (!course.waiting.length) course.waiting = from.waiting ?? [];
  adoptGoalAndSprints(turn, from);
  adoptRecords(turn, from);
}
