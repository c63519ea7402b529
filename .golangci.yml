version: "2"
run:
  timeout: 25m
  build-tags: [browser, planted, realnode, release, tools]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  disable:
    - govet # .ci/run runs go vet itself
  settings:
    errcheck:
      exclude-functions:
        # Printing to a terminal or a builder has no failure worth handling.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
