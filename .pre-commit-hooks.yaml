# See docs/pre-commit.md. Both are serial, as two batches of file names may
# reach one header; gsohc itself parses in parallel. They are verbose, or a
# commit that passes would hide the warning that a file was not checked.
- id: gsohc-check
  name: gsohc check
  description: Reports needless waits for the GPU in CUDA host code.
  entry: scripts/pre-commit-hook
  language: script
  files: &sources \.(cu|cuh|c|cc|cpp|cxx|c\+\+|C|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp)$
  require_serial: true
  verbose: true
- id: gsohc-fix
  name: gsohc check --fix
  description: Fixes needless waits for the GPU in CUDA host code.
  entry: scripts/pre-commit-hook --fix
  language: script
  files: *sources
  require_serial: true
  verbose: true
