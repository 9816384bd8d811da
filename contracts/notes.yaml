# What an agent is told when it is not starting from nothing. {{text}} is the note's own text.
review: |
  # The reviewer rejected your change

  {{text}}
checks: |
  # Your change did not pass Liza's gates

  {{text}}
refused: |
  # Liza refused your submission

  {{text}}
conflict: |
  # Your change conflicts with work that was merged since

  {{text}}

  Liza has started the merge in your worktree. Edit those files so that both sides' intent holds, and remove every conflict marker. Liza concludes the merge when you submit.
merged-checks: |
  # Your change fails the checks once it is merged with newer work

  Liza has merged that work into your worktree.

  {{text}}
guidance: |
  # Guidance from the person who runs this project

  {{text}}
handoff: |
  # An earlier run handed this task over

  {{text}}
spec-changed: |
  # The specification has changed

  Read {{text}} again, and bring your work in line with it.
failed: |
  # The last run failed

  {{text}}
earlier-work: |
  The worktree holds earlier work on this task. Look at `git status` and `git log` before you go on.
interrupted: |
  Your last run was interrupted. Its files are as it left them. Go on from there.
reminder: |
  Reminder: your last run ended without its closing command, so nothing was recorded. This is the only reminder.
doer-closing: |
  When the work is ready, run `liza submit-for-review {{id}}` and end your turn. If it cannot be done, run `liza mark-blocked {{id}} --reason "<why>" --questions "<what a person must decide>"`.
reviewer-closing: |
  # Your verdict

  Approve only if the change meets every criterion, breaks nothing and holds nothing that does not belong. Do not reject over taste. Run one of these, then end your turn. A verdict in your reply is no verdict.

  - `liza submit-verdict {{id}} APPROVED --review-commit {{commit}}{{answers}}`
  - `liza submit-verdict {{id}} REJECTED --review-commit {{commit}} --finding "<file>:<line>: <the fault, and what would mend it>"`, with one `--finding` for each fault, `--not-met "<number>: <why>"` for each criterion that fails, and `--reason "<text>"` for the rest

  Add `--impact significant` or `--impact architecture` if the change is that far-reaching.
items: |
  # What the doer declared

  Liza's gates stopped each of these, and the doer gave a reason. Judge each by itself, and reject the change if you cannot accept one.

  {{text}}
extensions: |
  # Files outside the task's scope

  {{text}}
earlier-review: |
  # The last review of this task rejected it

  Check that each point has been dealt with.

  {{text}}

  What has changed since:

  {{diff}}
