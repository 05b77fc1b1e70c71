version: "2"
linters:
  default: none
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errcheck
    - errchkjson
    - errorlint
    - gocritic
    - govet
    - ineffassign
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usestdlibvars
  settings:
    errcheck:
      # Messages go to a terminal or to a buffered writer whose Flush is checked.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      ignore-rules: [maximise, minimise]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        engine-has-no-sql:
          files: ["**/engine/**"]
          deny:
            - { pkg: pzl/store, desc: engines know nothing of the archive }
        store-knows-no-kind:
          files: ["**/store/**"]
          deny:
            - { pkg: pzl/engine, desc: the archive knows nothing of kinds }
        sql-stays-in-store:
          files: ["!**/store/**", "!$test"]
          deny:
            - { pkg: database/sql$, desc: all SQL lives in store }
            - { pkg: github.com/jmoiron/sqlx, desc: all SQL lives in store }
  exclusions:
    rules:
      # Closing what was only read cannot lose data; writers check their Close.
      - linters: [errcheck]
        source: '^\s*defer .*(\.Close|\.Rollback|os\.RemoveAll|os\.Remove)\('
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
formatters:
  enable: [gofmt]
