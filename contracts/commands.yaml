# How each of an agent's commands is shown to it. A prompt lists those that the role may run.
write-checkpoint: |
  `liza write-checkpoint "$LIZA_TASK" --intent "<what you will do>" --validation-plan "<how you will know it is right>"` states your plan. You cannot submit without it. Add `--impact significant` or `--impact architecture` if the work is that far-reaching.
declare: |
  `liza declare "$LIZA_TASK" <path, or tdd> --reason "<why>"` puts what a gate would stop, a file out of scope too, before the reviewer, who decides.
set-task-output: |
  `liza set-task-output "$LIZA_TASK" --output '<JSON array>'` records your output, in place of any earlier one. `--output -` reads it from stdin.
submit-for-review: |
  `liza submit-for-review "$LIZA_TASK" --message "<commit message>" --summary "<what you did>"` closes your run, unless it names something to mend. Add `--doubt "<text>"` for each doubt. Word the message for the whole change, in the manner of `git log`. Liza commits what you leave, so leave no scratch files, secrets or large files.
submit-findings: |
  `liza submit-for-review "$LIZA_TASK" --summary "<what you looked at>"` closes your run, unless it names something to mend. Add `--doubt "<text>"` for each doubt.
handoff: |
  `liza handoff "$LIZA_TASK" "<what is done>" "<the next step>"` closes your run when your context is running out, and a fresh one goes on in this worktree. Add `--succeeded`, `--failed` and `--dead-ends`, each with one thing and as often as needed, `--hypothesis "<what you now believe>"` and `--key-files <a,b>`.
fork: |
  `liza fork "$LIZA_TASK" --tasks '[{"desc":"…","done":"…","scope":"…"}]'` closes your run, and has up to 8 independent parts of a large task done and reviewed side by side, out of your budget. They do not see your unmerged files. You are resumed with their work.
delegate: |
  `liza delegate "$LIZA_TASK" --desc "<what>" --done "<what must hold>"` does the same for one part that needs none of your context.
submit-verdict: |
  `liza submit-verdict` closes your run. Its forms are at the end of this message.
mark-blocked: |
  `liza mark-blocked "$LIZA_TASK" --reason "<why>" --questions "<what must be decided>"` closes your run when the task cannot be done as written.
record-discovery: |
  `liza record-discovery "$LIZA_TASK" --description "<what and where>" --severity critical|high|medium|low --recommendation "<what to do>"` reports a problem outside your task, which you then leave alone. Add `--urgency immediate` only if other work should not go on without a decision.
record-anomaly: |
  `liza record-anomaly "$LIZA_TASK" <type> --details '<JSON object>'` reports trouble that may be more than this task's. Types, with their keys: retry_loop (count, error_pattern), trade_off (what, why, debt_created), workaround (root_cause), assumption_violated (assumption, reality), spec_ambiguity (spec_ref), external_blocker (blocker_service).
add-tasks: |
  `liza add-tasks --tasks-file '<JSON array>'` adds tasks. Each has `id`, `desc`, `done`, `spec` (`path#heading`), `scope` (paths or globs) and `size` (small, medium or large), and may have `role_pair`, `depends` (ids) and `priority` (1 runs first).
supersede-task: |
  `liza supersede-task <id> <new-id,new-id> --reason "<why>"` replaces a task with ones that you have added. What waited for it then waits for them.
cancel-task: |
  `liza cancel-task <id> "<why>"` abandons a task for good.
unblock-task: |
  `liza unblock-task <id> --reason "<guidance>"` lets a blocked task go on, and its agents read your words. `--new-iteration` sends it back to its doer first.
assess-blocked: |
  `liza assess-blocked <id> --note "<what is needed>"` leaves a task blocked for a person, or with `--awaits <id,id>` until those tasks merge.
accept-spec-change: |
  `liza accept-spec-change <change-id> --reason "<why>"` lets the held tasks go on under the new text.
set-discovery-disposition: |
  `liza set-discovery-disposition <discovery-id> <task-id>|deferred|dismissed` records what became of a discovery.
sprint-checkpoint: |
  `liza sprint-checkpoint --reason "<what to look at>"` holds the whole project until a person resumes it.
record-lesson: |
  `liza record-lesson --text "<the lesson>" --role <role>` puts a lesson in that role's later prompts. Without `--role`, every role gets it.
submit-tests: |
  `liza submit-tests` closes your run. Its forms are at the end of this message.
