# `goreleaser release --snapshot --clean` builds every package into dist/. docs/installing.md has the rest.
version: 2
project_name: pzl

before:
  hooks:
    - rm -rf packaged
    - go build -ldflags "-X main.release=v{{ .Version }}" -o packaged/pzl ./cmd/pzl
    - packaged/pzl man packaged/man
    - sh -c 'gzip -9n packaged/man/*.1'
    - mkdir packaged/completions
    - sh -c 'packaged/pzl completion bash > packaged/completions/pzl.bash'
    - sh -c 'packaged/pzl completion zsh > packaged/completions/_pzl'
    - sh -c 'packaged/pzl completion fish > packaged/completions/pzl.fish'
    - sh -c 'packaged/pzl completion powershell > packaged/completions/pzl.ps1'

builds:
  - main: ./cmd/pzl
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs/*
      - { src: packaged/completions/*, dst: completions, strip_parent: true }
      - { src: packaged/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The pzl authors
    section: devel
    license: MIT
    description: |-
      puzzle archive and batch runner
      pzl keeps judge-format puzzles, the programs that solve them and every result
      in one SQLite file, and says what a version broke or improved.
    suggests: [gcc, g++, python3]
    contents:
      - { src: packaged/completions/pzl.bash, dst: /usr/share/bash-completion/completions/pzl }
      - { src: packaged/completions/_pzl, dst: /usr/share/zsh/vendor-completions/_pzl }
      - { src: packaged/completions/pzl.fish, dst: /usr/share/fish/vendor_completions.d/pzl.fish }
      - { src: packaged/man/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: LICENSE, dst: /usr/share/doc/pzl/copyright }
      - { src: README.md, dst: /usr/share/doc/pzl/README.md }
      - { src: docs/*, dst: /usr/share/doc/pzl/docs/ }

changelog:
  disable: true

release:
  disable: true
