import { createHash } from 'node:crypto';

/** The same seed gives the same numbers, each from 0 up to 1. */
export function randomFrom(seed) {
  let drawn = 0;
  return () => createHash('sha256').update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** A task's id says what befalls its first iteration. */
export function planTasks(random, size) {
  const tasks = [];
  for (let index = 0; index < size; index++) {
    const fate = ['rejected', 'plain', 'red', 'plain', 'plain'][index % 5];
    const depends = tasks.filter(() => random() < 1 / size).map(({ id }) => id);
    tasks.push({ id: `${fate}-${index}`, depends });
  }
  return tasks;
}

export const iterationsOf = (id) => (id.startsWith('plain') ? 1 : 2);

// A child that outlived its agent would go on ticking between the ticks of the next one.
const presence = (place) => `
  me=$(myself); note() { echo "$1 $LIZA_TASK $me $2" >> "$MARKS/journal"; }
  (while :; do echo $me >> "$MARKS/ticks-${place}"; sleep 0.2; done) &`;

export const STORY = {
  doer: `${presence('$LIZA_TASK')}
    ls -d work/* > "$MARKS/saw-$LIZA_TASK" 2>/dev/null
    mine="work/$LIZA_TASK"; mkdir -p "$mine"
    echo $me > "$mine/kept-$me"; note wrote "$mine/kept-$me"
    if git add work && git commit -qm "Work of $me"; then note committed $(git rev-parse HEAD)
    else note could-not-commit; fi
    echo $me > "$mine/loose-$me"; note wrote "$mine/loose-$me"
    case $LIZA_TASK/$LIZA_ITERATION in red-*/1) touch broken ;; *) rm -f broken ;; esac
    sleep 0.4
    submit && note closed`,
  reviewer: `${presence('review-$LIZA_SLOT')}
    sleep 0.2
    case $LIZA_TASK/$LIZA_ITERATION in rejected-*/1) reject Again. ;; *) approve ;; esac &&
      note closed`,
  config: {
    max_agents: 4,
    checks: [
      {
        name: 'test',
        run: `. "$SAY"; myself >> "$MARKS/checks"; sleep 0.2; test ! -e broken &&
          git rev-parse "HEAD^{tree}" >> "$MARKS/green"`,
      },
    ],
  },
};
