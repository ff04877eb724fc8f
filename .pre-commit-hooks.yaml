# Both look at the whole root on every commit: deleting one file breaks others, and pre-commit passes no
# deleted files.
- id: skillgraph-check
  name: skillgraph check
  description: Fail on any broken reference or faulty flow.
  entry: skillgraph check
  language: python
  pass_filenames: false
  always_run: true

- id: skillgraph-diff
  name: skillgraph diff
  description: Fail only on the errors that this commit brings in.
  entry: skillgraph diff HEAD
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
