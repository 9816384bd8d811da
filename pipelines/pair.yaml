# One pair: a coder does each task, and a reviewer approves it or sends it back.
pipeline:
  roles:
    coder:
      type: doer
      display-name: Coder
      description: Makes the change that a task asks for, with tests that prove it.
      timeouts:
        execution: 4h
    code-reviewer:
      type: reviewer
      display-name: Code Reviewer
      description: Judges one submitted commit against its task, and approves or rejects it.
      timeouts:
        execution: 2h

  role-pairs:
    coding-pair:
      doer: coder
      reviewer: code-reviewer
      task-slug: code
      # Add significant-change: { quorum: 2 } for a second reviewer on far-reaching work.
      review-policy:
        quorum: 1
        # provider-diversity: required
      states:
        initial: DRAFT_CODE
        executing: IMPLEMENTING_CODE
        submitted: CODE_TO_REVIEW
        reviewing: REVIEWING_CODE
        partially-approved: CODE_PARTIALLY_APPROVED
        reviewing-2: REVIEWING_CODE_2
        approved: CODE_APPROVED
        rejected: CODE_REJECTED
