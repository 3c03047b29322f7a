- id: errorsmith-gen
  name: errorsmith gen
  description: Checks the catalog and rewrites its outputs.
  entry: errorsmith
  language: python
  pass_filenames: false
  always_run: true

- id: errorsmith-check
  name: errorsmith gen --check
  description: Fails if an output is out of date, and writes nothing.
  entry: errorsmith --check
  language: python
  pass_filenames: false
  always_run: true

- id: errorsmith-diff
  name: errorsmith gen diff
  description: Fails if the catalog breaks the one in the last commit.
  entry: errorsmith diff
  args: [HEAD]
  language: python
  pass_filenames: false
  always_run: true
