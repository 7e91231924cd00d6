- id: plangate
  name: plangate
  description: Validates the plans that have changed, each in its own format.
  entry: plangate check --only-plans
  language: rust
  files: (^|/)plans/.*\.md$
  # The default is regular files only, which a link to a plan would pass.
  types: []
  types_or: [file, symlink]
- id: plangate-documents
  name: plangate documents
  description: Validates every plan document in the repository, as one may break its neighbour.
  entry: plangate check --only-plans .
  args: [--format, auto]
  language: rust
  pass_filenames: false
  always_run: true
- id: plangate-tidy
  name: plangate tidy
  description: Repairs model-written Markdown without touching code.
  entry: plangate tidy
  language: rust
  types: [markdown]
