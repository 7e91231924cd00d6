- id: plangate
  name: plangate
  description: Validates agent plans.
  entry: plangate check
  language: rust
  files: (^|/)plans/.*\.md$
- id: plangate-tidy
  name: plangate tidy
  description: Repairs model-written Markdown without touching code.
  entry: plangate tidy
  language: rust
  types: [markdown]
