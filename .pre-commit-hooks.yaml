# Any file may be an input, so both hooks always run. Without `stages` they would do so for every kind of git hook.
- id: mustcov-check
  name: mustcov check
  description: Fails when the standard, the ledger, the checks and the pages have drifted apart.
  entry: mustcov check
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: mustcov-update
  name: mustcov update
  description: Regenerates the pages, and fails while one is not staged.
  entry: mustcov update --tracked
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
