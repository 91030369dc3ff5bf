# Both always run: pre-commit does not count deleted files, and deleting a table is what breaks most.
- id: rowtether
  name: rowtether (what this change breaks)
  description: Blocks a commit, merge or push that adds an Error to the DataTables or makes less of them checkable.
  entry: rowtether hook
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push]
  minimum_pre_commit_version: "3.2.0"

- id: rowtether-check
  name: rowtether (full review)
  description: Blocks unless the whole review is clean, so also on old Errors and on what could not be checked.
  entry: rowtether hook --full
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
