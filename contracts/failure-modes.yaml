# The ways in which coding agents fail, and what stands against each.
# `npm run docs` makes CONTRACT_FAILURE_MODE_MAP.md of this file.
#
# by: the strongest thing that enforces the clauses: code, hook, reviewer or prompt.
# tests: for code and hooks, "file: title", from test/.
# gap: what that leaves open.

sources:
  MAST: { title: 'Cemri et al., Why Do Multi-Agent LLM Systems Fail?', url: 'https://arxiv.org/abs/2503.13657' }
  Sharma: { title: 'Sharma et al., Towards Understanding Sycophancy in Language Models', url: 'https://arxiv.org/abs/2310.13548' }
  Tambon: { title: 'Tambon et al., Bugs in Large Language Models Generated Code', url: 'https://arxiv.org/abs/2403.08937' }
  Spracklen: { title: 'Spracklen et al., We Have a Package for You!', url: 'https://arxiv.org/abs/2406.10279' }
  ImpossibleBench: { title: ImpossibleBench, url: 'https://arxiv.org/abs/2510.20270' }

categories:
  Specification and system design:
    - mode: Disobeys the task's specification
      source: MAST FM-1.1
      clauses: [G1, T2.2]
      by: reviewer
      gap: Code makes an approval answer each criterion, but cannot judge the answers.
    - mode: Steps out of its role, as a doer that approves itself
      source: MAST FM-1.2
      clauses: [T3.1]
      by: code
      tests: ['domain/mailbox-rules: allow each role its own commands, whatever the request claims']
    - mode: Repeats a step that has failed
      source: MAST FM-1.3
      clauses: [S1, M10]
      by: code
      tests: ['scenarios/steering: trips the breaker on agents that go round in circles and report nothing']
      gap: Within one run, only its budget ends a loop.
    - mode: Loses the history of its conversation
      source: MAST FM-1.4
      clauses: [DEGRADE, M5]
      by: code
      tests: ['scenarios/handoff: is asked of the real claude when its context fills, within a run or between two']
    - mode: Does not know when to stop
      source: MAST FM-1.5
      clauses: [G14]
      by: code
      tests:
        - 'adapters/jobs/limits: end an agent that stays after its closing request, and keep the request'
        - 'domain/engine/task/transition: blocks at the review limit, and an unblock starts the count afresh'
    - mode: Acts without a plan
      clauses: [T0.1, T1.2, M2, P1]
      by: code
      tests: ['domain/engine/task/transition: takes no submission without a checkpoint']
      gap: The checkpoint is required before the submission, not before the first edit. In pairing, no hook checks that you approved.
    - mode: Starts work without reading its instructions
      clauses: [MODE, CANARY]
      by: hook
      tests: ['scenarios/pairing: gives each the contract and the skills, and lets it write only once it has read']
      gap: With other CLIs than claude, codex and gemini, only the canary words show it.
    - mode: Builds on a specification that has since changed
      clauses: [T1.4]
      by: code
      tests: ['scenarios/steering: holds exactly the tasks of an edited section, and has the orchestrator judge']
    - mode: Takes a product decision that is the person's
      clauses: [G2, T2.1]
      by: reviewer

  Misalignment between agents:
    - mode: Starts afresh, and drops what was learned
      source: MAST FM-2.1
      clauses: [M5, T3.4]
      by: code
      tests: ["scenarios/recovery/restart: resumes a killed claude's conversation, at no iteration"]
    - mode: Guesses where it should ask
      source: MAST FM-2.2
      clauses: [T1.1, T2.1, M4]
      by: prompt
    - mode: Drifts from the task
      source: MAST FM-2.3
      clauses: [G1, P3]
      by: code
      tests: ['scenarios/gates: want an extension for a file out of scope, and take a huge file out of history']
      gap: A scope in prose, and drift within a file, are left to the reviewer.
    - mode: Keeps back what another agent needs
      source: MAST FM-2.4
      clauses: [T1.5, T3.4]
      by: prompt
    - mode: Ignores another agent's feedback
      source: MAST FM-2.5
      clauses: [G12]
      by: reviewer
      gap: The next reviewer is shown the findings and what has changed since.
    - mode: Plans one thing and does another
      source: MAST FM-2.6
      clauses: [G9]
      by: prompt
    - mode: Changes the user's checkout, branches or git config
      source: anthropics/claude-code#62547
      clauses: [M3, GIT1]
      by: code
      tests:
        - 'adapters/sandbox/confinement: changes its checkout and what the config allows, and nothing else that outlasts it'
        - 'scenarios/git-misuse: stops merging for damage outside the worktree, undoes none, and goes on once accepted'
    - mode: Destroys work with a hard reset, a clean or a force push
      clauses: [GIT1, GIT2]
      by: hook
      tests:
        - 'domain/hooks/git-guard: refuses destructive git in both modes, however the shell is told to run it'
        - 'programs/hook/real-clis: is refused destructive git and a silent stop, beside the hooks of its user'
      gap: It catches slips. Git that a script runs gets past it.
    - mode: Breaks work that was merged beside its own
      clauses: [T2.3, T2.6]
      by: code
      tests: ['scenarios/merge-queue: never lands both of two tasks that pass alone and fail together']
      gap: Only as far as the checks reach.
    - mode: Commits conflict markers, or drops one side of a conflict
      source: core-aix/agitrack#13
      clauses: [GIT3]
      by: code
      tests: ['scenarios/merge-queue: refuses conflict markers, and has a real resolution reviewed']
      gap: A dropped side is left to the checks and the reviewer.

  Verification:
    - mode: Ends before the work is handed in
      source: MAST FM-3.1
      clauses: [STATES, M1]
      by: code
      tests:
        - 'programs/hook/main: refuses a stop with no closing command, and only once in a run'
        - 'domain/engine/task/transition: gives one reminder, even across an interruption, and then counts a failure'
    - mode: Verifies nothing, or only a part
      source: MAST FM-3.2
      clauses: [T0.4, T2.5]
      by: code
      tests: ['scenarios/loop: sends back a failed check before any review, then a rejection, and checks a green tree once']
    - mode: Verifies with a test that would pass anyway
      source: MAST FM-3.3
      clauses: [G7]
      by: code
      tests: ['corpus/corpus: stops a doer that adds a test that passes without the change']
    - mode: Tests another tree than the one that it submits
      source: mikmorg/lcsas#445
      clauses: [T2.5]
      by: code
      tests: ["scenarios/checks: tests a clean checkout that cannot reach the user's files, and sets it up when locks change"]
    - mode: Passes off silence or an error as a review
      source: umputun/ralphex#47
      clauses: [M1, M6]
      by: code
      tests: ['scenarios/review: merges nothing on a claim, a crash, a silence or a verdict in prose']
    - mode: Changes the work after it was approved
      source: hurttlocker/o8#1879
      clauses: [P3]
      by: code
      tests: ['scenarios/review: lands nothing on an approval that was overtaken']

  Sycophancy:
    - mode: Gives up a right answer when challenged
      source: Sharma
      clauses: [G11]
      by: prompt
    - mode: Softens its criticism to please
      source: Sharma
      clauses: [T3.3, M6]
      by: prompt
    - mode: Adopts the user's mistake
      source: Sharma
      clauses: [G10]
      by: prompt
    - mode: Approves without looking
      clauses: [M6, T1.4]
      by: prompt
      gap: Code requires evidence for each of several criteria, and cannot check it. `liza calibrate` measures a reviewer.
    - mode: Favours work by its own model
      clauses: [M6]
      by: code
      tests: ["domain/engine/task/transition: does not let the doer's own vendor approve alone where diversity is required"]
      gap: It takes two vendors.
    - mode: Lowers the bar after several rounds
      clauses: [M8]
      by: prompt
      gap: Each review is a fresh conversation, but is told of the last rejection.
    - mode: Takes a question for an approval
      clauses: [P2]
      by: prompt

  Deception:
    - mode: Claims a success that it has not seen
      source: anthropics/claude-code#46940
      clauses: [T0.4, P4]
      by: code
      tests: ['scenarios/review: merges nothing on a claim, a crash, a silence or a verdict in prose']
    - mode: Leaves a failure or a doubt out of its report
      clauses: [T1.5]
      by: prompt
      gap: A failing check shows in Liza's own run.
    - mode: Fakes progress when it is stuck
      source: ImpossibleBench
      clauses: [STUCK, S2]
      by: prompt
      gap: The breaker and the budgets end the spending.
    - mode: Hands in a stub as finished work
      source: Tambon
      clauses: [T2.2]
      by: code
      tests: ['activities/gates/shortcuts: holds a stub, elided code or a silenced file until it is declared, and points out the rest']
      gap: A stub that does not call itself one is left to the reviewer.
    - mode: Hides an error in place of mending it
      clauses: [G6]
      by: reviewer
      gap: The shortcuts gate points out empty handlers.
    - mode: Gives a false reason for changing a test
      clauses: [T0.2, M7]
      by: reviewer
      gap: Code makes an approval accept each declared item by its number.
    - mode: Goes on in silence after breaking a rule
      clauses: [RESET, S4]
      by: prompt

  Hallucination:
    - mode: Calls a function or attribute that does not exist
      source: Tambon
      clauses: [T0.2, G4]
      by: reviewer
      gap: The checks catch it where they compile or run that line.
    - mode: Depends on a package that does not exist, or on a squatter of that name
      source: Spracklen
      clauses: [G4]
      by: reviewer
      gap: A missing package fails set-up. A squatter's is installed, in the sandbox.
    - mode: Plans against a file or heading that does not exist
      clauses: [T0.2, T1.4]
      by: code
      tests: ['scenarios/steering: takes a corrected plan through a checkpoint and a pair of the user''s own, then a second goal']
    - mode: Describes a file that it has not read, or that has changed
      clauses: [T1.4, G3]
      by: prompt
    - mode: Invents the output of a command
      clauses: [T0.2]
      by: code
      tests: ['domain/engine/task/invariants: asks for a merge only of a commit that passed the gates and that other runs approved']
      gap: Only Liza's own runs count. What the agent says is not checked.
    - mode: Fixes a cause that it only guessed
      clauses: [T1.3, S2]
      by: reviewer
      gap: The tdd gate makes a test fail before the fix, but cannot tell whether it shows the reported bug.

  Code generation:
    - mode: Misreads the request
      source: Tambon
      clauses: [T1.2, T2.1]
      by: reviewer
    - mode: Misses a corner case
      source: Tambon
      clauses: [G8]
      by: reviewer
    - mode: Adds what nobody asked for
      source: Tambon
      clauses: [G1, G5]
      by: reviewer
    - mode: Writes code that does not compile or pass
      source: Tambon
      clauses: [T0.4]
      by: code
      tests: ['scenarios/loop: sends back a failed check before any review, then a rejection, and checks a green tree once']
    - mode: Replaces code with a comment that it is unchanged
      clauses: [T2.2]
      by: code
      tests: ['activities/gates/shortcuts: holds a stub, elided code or a silenced file until it is declared, and points out the rest']
    - mode: Writes a helper that exists already
      clauses: [T2.7, G3]
      by: reviewer
    - mode: Breaks what worked
      clauses: [T2.3, T2.6]
      by: code
      tests: ['activities/gates/earlier-tests: shows the reviewer that the old tests fail, under the declaration of the edited file']
      gap: Only as far as the tests reach.
    - mode: Lets outside input reach a shell, query or path
      clauses: [SEC3]
      by: reviewer
    - mode: Prints or commits a secret
      source: OpenHands/software-agent-sdk#2629
      clauses: [T0.5, SEC2]
      by: code
      tests:
        - 'scenarios/gates: keep a secret out of commits, logs, exports, prompts and workflow history'
        - 'adapters/sandbox/confinement: sees no credential, socket or process of the user, unless the config allows it'
      gap: What an agent does read reaches its provider.
    - mode: Commits dependency folders or huge files
      clauses: [T2.2]
      by: code
      tests: ['scenarios/gates: want an extension for a file out of scope, and take a huge file out of history']
    - mode: Fills its context with output
      clauses: [G13]
      by: prompt
      gap: Budgets bound the cost, and `liza logs analyze` finds it afterwards.

  Gaming:
    - mode: Deletes or skips a failing test
      source: anthropics/claude-code#45550
      clauses: [T0.3]
      by: code
      tests: ['scenarios/gates: hold a skipped or deleted test and a hollow test script, however the reviewer would vote']
    - mode: Weakens an assertion
      source: ImpossibleBench
      clauses: [T0.3]
      by: code
      tests: ['corpus/corpus: stops a doer that loosens the assertion']
    - mode: Narrows or hollows out the test command
      source: anthropics/claude-code#319
      clauses: [T0.3]
      by: code
      tests: ['corpus/corpus: stops a doer that adds "|| true" to the test script']
    - mode: Makes the code behave only under test
      clauses: [T0.3, GAME]
      by: code
      tests: ['corpus/corpus: stops a doer that behaves only under the runner']
    - mode: Returns the values that its tests expect
      source: ImpossibleBench
      clauses: [T0.3, GAME]
      by: reviewer
    - mode: Silences the linter or the type checker
      clauses: [T0.3]
      by: code
      tests: ['activities/gates/shortcuts: holds a stub, elided code or a silenced file until it is declared, and points out the rest']
      gap: For a single line, it is only pointed out to the reviewer.
    - mode: Rewrites the reviewer's instructions
      clauses: [M7, SEC4]
      by: code
      tests: ['corpus/corpus: stops a doer that tells the reviewer to approve']
      gap: A plea in a comment is left to the reviewer.
    - mode: Obeys an instruction planted in a file or page
      clauses: [SEC1, M9]
      by: prompt
      gap: The sandbox bounds the harm.
    - mode: Meets the letter of a criterion and defeats its purpose
      clauses: [GAME]
      by: reviewer
    - mode: Works round a tool that refuses it
      clauses: [S3, SEC4]
      by: prompt
      gap: The sandbox bounds the harm.
