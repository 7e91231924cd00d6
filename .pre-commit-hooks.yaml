# The command checks files in parallel itself, and only one process may install it. Hence require_serial.
- id: plangate
  name: plangate
  description: Validates the plans that have changed, each in its own format.
  entry: .ci/release/pre-commit.sh check --only-plans
  language: script
  require_serial: true
  files: (^|/)plans/.*\.md$
  # The default is regular files only, which a link to a plan would pass.
  types: []
  types_or: [file, symlink]
- id: plangate-documents
  name: plangate documents
  description: Validates every plan document in the repository, as one may break its neighbour.
  entry: .ci/release/pre-commit.sh check --only-plans .
  args: [--format, auto]
  language: script
  require_serial: true
  pass_filenames: false
  always_run: true
- id: plangate-tidy
  name: plangate tidy
  description: Repairs model-written Markdown without touching code.
  entry: .ci/release/pre-commit.sh tidy
  language: script
  require_serial: true
  types: [markdown]
