version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        echo:
          files: ["!**/internal/web/**", "!**/internal/intake/**", "!**/internal/api/**", "!**/internal/mcp/server.go", "!**/internal/sentryapi/**", "!**/internal/sourcemap/handler.go", "!**/internal/console/**", "!**/internal/app/**", "!**/bench/**", "!$test"]
          deny:
            - { pkg: github.com/labstack/echo, desc: echo stays in the HTTP packages }
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/clienterrors/clienterrors/internal/grouping, desc: store imports no feature }
            - { pkg: github.com/clienterrors/clienterrors/internal/sourcemap, desc: store imports no feature }
            - { pkg: github.com/clienterrors/clienterrors/internal/webhook, desc: store imports no feature }
            - { pkg: github.com/clienterrors/clienterrors/health, desc: store imports no feature }
            - { pkg: github.com/clienterrors/clienterrors/retention, desc: store imports no feature }
        api:
          files: ["**/internal/api/**", "**/internal/console/**", "**/internal/mcp/**", "**/internal/query/**", "!$test"]
          deny:
            - { pkg: github.com/clienterrors/clienterrors/internal/api, desc: api and console both call query }
        standalone:
          list-mode: strict
          files: ["**/scrub/**", "**/client/**", "!$test"]
          allow: [$gostd, github.com/clienterrors/clienterrors/scrub]
        ingest:
          files: ["**/ingest/**", "**/ratelimit/**", "**/internal/format/**", "**/internal/intake/**", "!$test"]
          deny:
            - { pkg: github.com/clienterrors/clienterrors/internal/store, desc: declare the interface that you need }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # These list words of many languages.
      - { path: "scrub/(link|personalkeys)\\.go", linters: [misspell] }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/clienterrors/clienterrors]
