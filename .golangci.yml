version: "2"

run:
  build-tags: [cluster, dist]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        storage-knows-no-caller:
          files: ["**/wpdb/**", "!$test"]
          deny:
            - { pkg: wptally/api, desc: imports run from api to wpdb }
            - { pkg: wptally/hooks, desc: imports run from hooks to wpdb }
            - { pkg: wptally/jobs, desc: imports run from jobs to wpdb }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [wptally]
