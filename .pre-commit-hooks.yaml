- id: intel-query
  name: intel-query
  description: Says what the commit breaks, which tests to run, and which docs it leaves behind.
  entry: integrations/checks/hook.py
  language: script
  stages: [pre-commit, pre-merge-commit, manual]
  # A commit that only deletes files gives the framework no file to run a hook on.
  always_run: true
  pass_filenames: false
  # The framework otherwise hides what a hook that passes has printed.
  verbose: true
  minimum_pre_commit_version: "3.2.0"
