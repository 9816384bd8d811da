# What the orchestrator is told of each matter. It sees a choice only if it may run that command.
INITIAL_PLANNING:
  title: Start the goal
  choices:
    add-tasks: Read the goal's document, then add exactly one task, in the pair where the goal starts. Planners do any splitting. If that pair has a root pair, use the root when the goal would make more than eight subtasks, when several plans would share files, or when you cannot tell.
    sprint-checkpoint: If the document contradicts itself or says too little to plan from, ask for a person, and say what is missing.
BLOCKED_TASKS:
  title: A task is blocked
  choices:
    unblock-task: If the spec or the code answers its questions, unblock it with the answer and where you found it.
    supersede-task: If the task is wrongly cut, add better ones and supersede it.
    cancel-task: If the goal does not need it, cancel it.
    assess-blocked: If it needs other tasks first, await them. If it needs a decision, access or a secret, leave it for a person with one clear question.
HYPOTHESIS_EXHAUSTED:
  title: A task has used up its tries
  choices:
    supersede-task: Find what the failures have in common. Usually the task is too large or its criteria conflict; add smaller or corrected tasks and supersede it.
    unblock-task: Unblock it only with an approach that has not been tried, or a ruling on what doer and reviewer dispute.
    cancel-task: Cancel it if the goal is met without it.
    assess-blocked: If you cannot name the cause, leave it for a person with what you have ruled out.
SPEC_CHANGED:
  title: The specification has changed
  choices:
    accept-spec-change: If the held tasks still make sense under the new text, accept the change.
    supersede-task: Supersede a held task that now asks for the wrong thing.
    cancel-task: Cancel one whose requirement is gone.
    add-tasks: Merged work stays as it is. Add a task wherever it now contradicts the spec.
    assess-blocked: Leave a held task for a person if the new text is unclear.
IMMEDIATE_DISCOVERY:
  title: An agent has made a discovery
  choices:
    add-tasks: Confirm it in the code. If the goal depends on it and no task covers it, add one.
    set-discovery-disposition: Record the task that deals with it, or defer it if it is real but can wait, or dismiss it.
    sprint-checkpoint: If it undermines the plan as a whole, ask for a person.
HUMAN_NOTE:
  title: A person has left a note
  choices:
    unblock-task: If it answers a blocked task, unblock that task with the answer.
    add-tasks: If it asks for new work, add that. Agents read the note themselves, so advice on how to work needs nothing from you.
    supersede-task: If it changes what a task is for, supersede the task.
    cancel-task: If it withdraws work, cancel that.
SPRINT_COMPLETE:
  title: A sprint has ended
  choices:
    record-lesson: Record what the next sprint should do differently, if anything.
