# All look at the whole root on every commit: deleting one file breaks others, and pre-commit passes no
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

- id: skillgraph-embed
  name: skillgraph embed
  description: Bring the diagrams and tables between markers up to date. Name other files in `args`.
  entry: skillgraph embed
  args: [README.md]
  language: python
  pass_filenames: false
  always_run: true
