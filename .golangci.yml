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
        # The layers, from the bottom up. Each denies all of pzl and then allows what is beside or below it.
        # Within one list no entry may begin with another: depguard looks only at the nearest.
        model:
          files: ["**/store/model/**", "**/migrations/**", "**/internal/{bitset,held,scratch}/**", "!$test"]
          deny: [{ pkg: pzl/, desc: the bottom layer imports nothing of ours }]
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          allow: [pzl/internal/text/]
          deny: [{ pkg: pzl/, desc: text imports only text }]
        kinds-and-processes:
          list-mode: lax
          files: ["**/engine/**", "!**/engine/runner/**", "!**/kindtest/**", "**/internal/{checker,points,process,program}/**", "!$test"]
          allow: [pzl/engine, pzl/internal/checker, pzl/internal/process, pzl/internal/program, pzl/internal/held, pzl/internal/scratch, pzl/internal/text/, pzl/store/model]
          deny: [{ pkg: pzl/, desc: kinds and processes know nothing of the judge or the archive }]
        store:
          list-mode: lax
          files: ["**/store/*.go", "!$test"]
          allow: [pzl/internal/bitset, pzl/internal/checker, pzl/internal/held, pzl/internal/scratch, pzl/internal/text/, pzl/migrations, pzl/store/model]
          deny: [{ pkg: pzl/, desc: the archive knows no kind and nothing above itself }]
        judge:
          list-mode: lax
          files: ["**/internal/judge/**", "!$test"]
          allow: [pzl/engine, pzl/internal/checker, pzl/internal/judge, pzl/internal/process, pzl/internal/program, pzl/internal/text/,
            pzl/internal/held, pzl/internal/scratch, pzl/store/model]
          deny: [{ pkg: pzl/, desc: the judge knows no archive and nothing above itself }]
        # internal/layout tests that the cluster does not reach store, even through another package.
        use-cases:
          list-mode: lax
          files: ["**/engine/runner/**", "**/importer/**", "**/store/report/**", "**/internal/cluster/**", "!$test"]
          allow: [pzl/engine, pzl/importer, pzl/internal/bitset, pzl/internal/checker, pzl/internal/cluster, pzl/internal/judge, pzl/internal/points,
            pzl/internal/process, pzl/internal/program, pzl/internal/stats, pzl/internal/held, pzl/internal/scratch, pzl/internal/text/, pzl/store]
          deny: [{ pkg: pzl/, desc: the library knows nothing of those who call it }]
        below-the-runner:
          files: ["**/{engine,importer,store}/**", "!**/engine/runner/**", "**/internal/{checker,cluster,judge,process,program}/**", "!$test"]
          deny: [{ pkg: pzl/engine/runner, desc: the runner is the top of the library }]
        front-ends:
          files: ["**/cmd/pzl/**", "**/internal/web/**", "!$test"]
          deny: [{ pkg: pzl/internal/judge, desc: cases are run through engine/runner }]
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
