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
          files: ["!**/internal/intake/**", "!**/internal/admin/**", "!**/internal/console/**", "!**/bench/**", "!$test"]
          deny:
            - { pkg: github.com/labstack/echo, desc: echo stays in the HTTP packages }
        fasthttp:
          files: ["!**/internal/httpd/**"]
          deny:
            - { pkg: github.com/valyala/fasthttp, desc: handlers see only the types of net/http }
        pgx:
          files: ["!**/internal/store/**", "!**/internal/localpg/**", "!**/internal/testkit/**", "!**/internal/apptest/**", "!**/bench/**", "!$test"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: all SQL is in internal/store }
        standalone:
          list-mode: strict
          files: ["**/scrub/**", "**/client/**", "!$test"]
          allow: [$gostd, github.com/clienterrors/clienterrors/scrub]
        ingest:
          files: ["**/ingest/**", "**/health/**", "**/retention/**", "**/ratelimit/**", "**/internal/format/**", "**/internal/intake/**", "!$test"]
          deny:
            - { pkg: github.com/clienterrors/clienterrors/internal/store, desc: declare the interface that you need }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/clienterrors/clienterrors]
