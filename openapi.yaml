openapi: 3.0.3
info:
  title: clienterrors
  version: "1"
  description: |
    Takes crash reports from browser UIs, scrubs them and stores them in PostgreSQL.

    Paths are shown with the default `CLIENTERRORS_PATH`. Every answer carries `X-Request-Id`.
    On any path, a URL and header of over 64 KiB get 431 `HEADER_TOO_LARGE`.
servers:
  - url: http://127.0.0.1:8080
    description: "`CLIENTERRORS_LISTEN`"
security:
  - bearer: []
  - cookie: []
tags:
  - name: reporting
  - name: reading
  - name: managing
  - name: pages
  - name: operations

paths:
  /qqq/v1/assistant/client-errors:
    post:
      tags: [reporting]
      operationId: reportClientError
      summary: Send one report
      description: |
        In order: sign-in, validation, the user's token bucket, scrubbing, the commit. The content type is not
        looked at. The body is at most 1 MiB, as sent and unpacked. With `CLIENTERRORS_ALLOW_ANONYMOUS` it needs no
        sign-in.
      parameters:
        - { name: Content-Encoding, in: header, schema: { type: string, enum: [gzip, identity] } }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/AssistantClientErrorReportV1" }
          # The same JSON, as sendBeacon or curl sends it.
          "*/*": {}
      responses:
        "202":
          description: Committed, or dropped because the user is over the limit.
          headers:
            X-Request-Id: { $ref: "#/components/headers/RequestId" }
            Retry-After: { $ref: "#/components/headers/RetryAfter" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/AssistantClientErrorResponseV1" }
        "400": &invalid { $ref: "#/components/responses/Validation" }
        "401": &unauthenticated { $ref: "#/components/responses/Unauthenticated" }
        "403": &forbidden { $ref: "#/components/responses/Forbidden" }
        "405": { $ref: "#/components/responses/MethodNotAllowed" }
        "413": &tooLarge { $ref: "#/components/responses/TooLarge" }
        "415": &unsupported { $ref: "#/components/responses/UnsupportedEncoding" }
        "500": &internal { $ref: "#/components/responses/Internal" }
        "503": &unavailable { $ref: "#/components/responses/Unavailable" }
        "504": &timeout { $ref: "#/components/responses/Timeout" }
    get:
      tags: [reading]
      operationId: listReports
      summary: List reports, newest first
      description: A user sees only their own reports, an admin all.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - { name: scope, in: query, schema: { type: string } }
        - { name: route, in: query, schema: { type: string } }
        - { name: appVersion, in: query, schema: { type: string } }
        - { name: errorName, in: query, schema: { type: string } }
        - { name: requestId, in: query, schema: { type: string } }
        - { name: q, in: query, schema: { type: string }, description: "Text in the message, in any case." }
        - { name: groupId, in: query, schema: { type: integer, format: int64, minimum: 1 } }
        - { name: userId, in: query, schema: { type: string } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, nextCursor]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Report" } }
                  nextCursor: { type: string, nullable: true }
        "400": *invalid
        "401": *unauthenticated
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/{id}:
    get:
      tags: [reading]
      operationId: getReport
      summary: One report, with its frames
      description: Someone else's report is a 404.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Report"
                  - type: object
                    required: [frames]
                    properties:
                      frames: { type: array, description: Top first., items: { $ref: "#/components/schemas/Frame" } }
        "401": *unauthenticated
        "404": &notFound { $ref: "#/components/responses/NotFound" }
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/groups:
    get:
      tags: [reading]
      operationId: listGroups
      summary: List groups
      description: For admins. `since` and `until` select the groups that have a report in that time, to the hour.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/period"
        - { name: status, in: query, schema: { type: string, enum: [open, resolved, ignored, all], default: all } }
        - { name: appVersion, in: query, schema: { type: string } }
        - { name: q, in: query, schema: { type: string }, description: "Text in the title or the culprit, in any case." }
        - name: sort
          in: query
          description: Highest first.
          schema: { type: string, enum: [lastSeen, firstSeen, count, users], default: lastSeen }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, nextCursor, total]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Group" } }
                  nextCursor: { type: string, nullable: true }
                  total: { type: integer, description: The groups on all pages. }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/groups/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/period"
    get:
      tags: [reading]
      operationId: getGroup
      summary: One group, with its breakdown
      description: For admins. The id of a group that was merged gives the group that took it over.
      responses: &groupAnswers
        "200":
          description: The group.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GroupDetail" }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "500": *internal
        "503": *unavailable
        "504": *timeout
    patch:
      tags: [managing]
      operationId: setGroupStatus
      summary: Resolve, ignore or reopen a group
      description: For admins.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties:
                status: &groupStatus { type: string, enum: [open, resolved, ignored] }
      responses: *groupAnswers

  /qqq/v1/assistant/client-errors/sourcemaps:
    put:
      tags: [managing]
      operationId: putSourceMap
      summary: Store the source map of one script
      description: For admins. The body is plain or gzipped, and at most 64 MiB unpacked. It is safe to repeat.
      parameters:
        - { name: appVersion, in: query, required: true, schema: { type: string, maxLength: 64 } }
        - name: file
          in: query
          required: true
          description: The script's path within the build.
          schema: { type: string, example: assets/index-BGjaYtjk.js }
      requestBody:
        required: true
        content:
          application/json: {}
          application/gzip: {}
      responses:
        "200":
          description: The map is stored.
          content:
            application/json:
              schema:
                type: object
                required: [appVersion, file, changed]
                properties:
                  appVersion: { type: string }
                  file: { type: string }
                  changed: { type: boolean, description: False if the same map was there already. }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "413": *tooLarge
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/users/{userId}:
    delete:
      tags: [managing]
      operationId: eraseUser
      summary: Delete all that is stored about a user
      description: For admins, or that user. After a 504, what was deleted stays deleted; call again for the rest.
      parameters:
        - { name: userId, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: Nothing of the user is left.
          content:
            application/json:
              schema:
                type: object
                required: [deleted]
                properties:
                  deleted: { type: integer, format: int64, description: The number of reports deleted. }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/sentry:
    post:
      tags: [reporting]
      operationId: sendEnvelopeByTunnel
      summary: Send a Sentry envelope, by an SDK's `tunnel`
      description: |
        Error and message events become reports, and each takes a token; other items are skipped. An envelope holds
        at most 100 events and 1 MiB.
      parameters:
        - &anyEncoding { name: Content-Encoding, in: header, schema: { type: string, enum: [gzip, deflate, br, identity] } }
      requestBody: &envelope
        required: true
        content:
          application/x-sentry-envelope: {}
          text/plain: {}
      responses: &envelopeAnswers
        "200":
          description: The events are committed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: { type: string, description: "The `event_id`, if there is one." }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "413": *tooLarge
        "415": *unsupported
        "429": { $ref: "#/components/responses/RateLimited" }
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/sentry/api/{project}/envelope/:
    post:
      tags: [reporting]
      operationId: sendEnvelopeByDSN
      summary: Send a Sentry envelope, by DSN
      description: The DSN's key and project are public, so they sign nobody in and are not looked at.
      parameters:
        - { name: project, in: path, required: true, schema: { type: string } }
        - *anyEncoding
      requestBody: *envelope
      responses: *envelopeAnswers

  /qqq/v1/assistant/client-errors/reporting:
    post:
      tags: [reporting]
      operationId: sendBrowserReports
      summary: The browser's own reports, by Reporting API or `report-uri`
      description: |
        `crash` and `csp-violation` become reports, and each takes a token; other types are skipped. A batch holds
        at most 100 of them and 1 MiB.
      parameters:
        - { name: appVersion, in: query, schema: { type: string }, description: The version to store with each report. }
        - *anyEncoding
      requestBody:
        required: true
        content:
          application/reports+json: {}
          application/csp-report: {}
      responses:
        "202":
          description: "`accepted` is false if any report was over the limit."
          content:
            application/json:
              schema: { $ref: "#/components/schemas/AssistantClientErrorResponseV1" }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "413": *tooLarge
        "415": *unsupported
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/sdk.js:
    get:
      tags: [reporting]
      operationId: getScript
      summary: The browser SDK, for a script tag
      security: []
      responses:
        "200":
          description: The script, with an `ETag`.
          content:
            text/javascript: {}
        "304": { description: The caller's copy is current. }

  /:
    get:
      tags: [pages]
      operationId: goToConsole
      summary: Leads to the console
      security: []
      responses:
        "302": { description: To the console. }
  /qqq/v1/assistant/client-errors/console:
    get:
      tags: [pages]
      operationId: showOverview
      summary: Health, the chart and the groups
      description: The console's pages are for people. Their forms and parameters may change in any release.
      responses: &pageAnswers
        default: { description: "A page, or a redirect to one.", content: { text/html: {} } }
  /qqq/v1/assistant/client-errors/console/groups/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get: { tags: [pages], operationId: showGroup, summary: "A group", responses: *pageAnswers }
    post: { tags: [pages], operationId: submitGroupStatus, summary: "Set a group's status", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/reports:
    get: { tags: [pages], operationId: showReports, summary: "The list of reports", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/reports/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get: { tags: [pages], operationId: showReport, summary: "A report", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/help:
    get: { tags: [pages], operationId: showHelp, summary: "Help", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-in:
    get: { tags: [pages], operationId: showSignIn, summary: "Trade a sign-in link for a cookie", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-out:
    post: { tags: [pages], operationId: signOut, summary: "Drop that cookie", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/test-report:
    post: { tags: [pages], operationId: sendTestReport, summary: "Send a test report", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/assets/{file}:
    parameters:
      - { name: file, in: path, required: true, schema: { type: string } }
    get: { tags: [pages], operationId: getAsset, summary: "A style sheet, script or icon", security: [], responses: { default: { description: The file. } } }

  /health:
    servers: &ops
      - url: http://127.0.0.1:8081
        description: "`CLIENTERRORS_OPS_LISTEN`"
    get:
      tags: [operations]
      operationId: getHealth
      summary: The last hour's volume, as a status
      description: At most 5 s old.
      security: []
      responses:
        "200":
          description: "`UP` or `DEGRADED`."
          content: &health
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
        "503":
          description: "`UNKNOWN`: the database cannot be asked, or writes are failing."
          content: *health
  /livez:
    servers: *ops
    get:
      tags: [operations]
      operationId: getLiveness
      summary: Whether the process answers
      security: []
      responses:
        "200": { description: It does., content: { text/plain: {} } }
  /readyz:
    servers: *ops
    get:
      tags: [operations]
      operationId: getReadiness
      summary: Whether the database takes reports
      description: "`DEGRADED` does not affect it."
      security: []
      responses:
        "200": { description: It does., content: { text/plain: {} } }
        "503": { description: It does not., content: { text/plain: {} } }
  /metrics:
    servers: *ops
    get:
      tags: [operations]
      operationId: getMetrics
      summary: Prometheus metrics
      security: []
      responses:
        "200": { description: The metrics., content: { text/plain: {} } }
  /debug/pprof/profile:
    servers: *ops
    get:
      tags: [operations]
      operationId: getCPUProfile
      summary: A CPU profile, for `go tool pprof`
      security: []
      parameters:
        - { name: seconds, in: query, schema: { type: integer, default: 30 } }
      responses: &profile
        "200": { description: The profile. It holds no reported text., content: { application/octet-stream: {} } }
  /debug/pprof/heap:
    servers: *ops
    get: { tags: [operations], operationId: getHeapProfile, summary: A heap profile, security: [], responses: *profile }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    cookie: { type: apiKey, in: cookie, name: sessionId, description: "Named by `CLIENTERRORS_COOKIE`." }

  parameters:
    id: { name: id, in: path, required: true, schema: { type: integer, format: int64, minimum: 1 } }
    limit:
      name: limit
      in: query
      description: Items on a page. More than 1000 counts as 1000.
      schema: { type: integer, minimum: 1, default: 50 }
    cursor: { name: cursor, in: query, schema: { type: string }, description: "The `nextCursor` of the page before." }
    period:
      name: period
      in: query
      description: The time that `trend` covers.
      schema: { type: string, enum: [24h, 7d, 30d], default: 24h }
    since: { name: since, in: query, schema: { type: string }, description: "An RFC 3339 time, or a date in UTC. Inclusive." }
    until: { name: until, in: query, schema: { type: string }, description: "As `since`, but exclusive." }

  headers:
    RequestId:
      required: true
      description: The id under which the log holds the cause of a failure. A request's own is kept if it is a UUID.
      schema: { type: string }
    RetryAfter:
      description: Seconds to wait.
      schema: { type: integer, minimum: 1 }

  responses:
    Validation:
      description: "`VALIDATION`: the message names what is wrong."
      headers: &errorHeaders
        X-Request-Id: { $ref: "#/components/headers/RequestId" }
      content: &error
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unauthenticated: { description: "`UNAUTHENTICATED`", headers: *errorHeaders, content: *error }
    Forbidden:
      description: "`FORBIDDEN`: not an admin, or a cookie sent from a site that is not allowed."
      headers: *errorHeaders
      content: *error
    NotFound: { description: "`NOT_FOUND`", headers: *errorHeaders, content: *error }
    MethodNotAllowed: { description: "`METHOD_NOT_ALLOWED`", headers: *errorHeaders, content: *error }
    TooLarge: { description: "`TOO_LARGE`", headers: *errorHeaders, content: *error }
    UnsupportedEncoding: { description: "`UNSUPPORTED_ENCODING`", headers: *errorHeaders, content: *error }
    RateLimited:
      description: "`RATE_LIMITED`: the event was dropped, and the SDK is told to back off."
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
        X-Sentry-Rate-Limits: { required: true, schema: { type: string, example: "60:error:key" } }
      content: *error
    Internal: { description: "`INTERNAL`", headers: *errorHeaders, content: *error }
    Unavailable:
      description: "`UNAVAILABLE`: the database or the sign-in service is away, or the queue is full."
      headers: &retryHeaders
        X-Request-Id: { $ref: "#/components/headers/RequestId" }
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content: *error
    Timeout: { description: "`TIMEOUT`: the request's deadline passed.", headers: *errorHeaders, content: *error }

  schemas:
    AssistantClientErrorReportV1:
      type: object
      description: |
        `maxLength` is what is stored, in characters: longer text is cut after scrubbing, never refused. A bad
        optional field becomes null, and unknown fields are ignored.
      required: [scope, message]
      properties:
        scope: { type: string, minLength: 1, maxLength: 64, example: window.error, description: Where the error was caught. }
        message: { type: string, minLength: 1, maxLength: 500 }
        errorName: { type: string, nullable: true, maxLength: 100, example: TypeError }
        stack: { type: string, nullable: true, maxLength: 4000 }
        componentStack: { type: string, nullable: true, maxLength: 4000 }
        requestId: { type: string, nullable: true, maxLength: 128, description: To match with the app's server logs. }
        route: { type: string, nullable: true, maxLength: 300, description: A path or a URL. The path alone is stored. }
        partType: { type: string, nullable: true, maxLength: 64 }
        renderType: { type: string, nullable: true, maxLength: 64 }
        appVersion: { type: string, nullable: true, maxLength: 64, description: Selects the source maps. }
        conversationId: &ownId
          type: integer
          format: int32
          minimum: 1
          nullable: true
          description: Kept only if that row of the app's table is the reporter's.
        messageId: *ownId
        turnId: *ownId
        occurredAt:
          description: ISO 8601 with `Z` or an offset, or epoch milliseconds. A future time becomes now.
          oneOf:
            - { type: string, format: date-time, nullable: true }
            - { type: number }
        reportId:
          type: string
          format: uuid
          nullable: true
          description: A second report with the same user and `reportId` is accepted and stored once.

    AssistantClientErrorResponseV1:
      type: object
      required: [accepted]
      additionalProperties: false
      properties:
        accepted: { type: boolean, description: True once the row is committed; false if it was over the limit. }

    Report:
      allOf:
        - $ref: "#/components/schemas/AssistantClientErrorReportV1"
        - type: object
          required: [id, userId, createDate, groupId, browser, os]
          properties:
            id: { type: integer, format: int64 }
            userId: { type: string, nullable: true, maxLength: 255, description: Null for an anonymous report. }
            createDate: { type: string, format: date-time }
            groupId: { type: integer, format: int64, nullable: true, description: Settled within 10 s. }
            browser: { type: string, nullable: true, example: Chrome 156 }
            os: { type: string, nullable: true, example: Android 14 }

    Frame:
      type: object
      required: [function, file, line, column, inApp, original]
      additionalProperties: false
      properties:
        function: { type: string }
        file: { type: string }
        line: { type: integer, description: From 1; 0 if unknown. }
        column: { type: integer, description: From 1; 0 if unknown. }
        inApp: { type: boolean }
        causedBy: { type: string, description: "On the first frame of a cause: that error's name and message." }
        original:
          type: object
          nullable: true
          description: The place in the source, where a source map gives one.
          required: [file, line, column, function]
          properties:
            file: { type: string }
            line: { type: integer }
            column: { type: integer }
            function: { type: string }
            context:
              type: array
              description: The source around the line. For admins alone.
              items:
                type: object
                required: [line, text]
                properties:
                  line: { type: integer }
                  text: { type: string }
        missingMap:
          type: object
          description: The file and version whose source map this frame needs.
          required: [file, appVersion]
          properties:
            file: { type: string }
            appVersion: { type: string }

    Group:
      type: object
      description: The reports of one bug. Its figures cover all of them that are stored.
      required:
        [id, title, culprit, status, regressed, overflow, count, users, firstSeen, lastSeen, firstVersion, lastVersion,
         latestReportId, trend]
      properties:
        id: { type: integer, format: int64 }
        title: { type: string }
        culprit: { type: string, description: "The top frame of the app's own code, or empty." }
        status: *groupStatus
        regressed: { type: boolean, description: "It was resolved, and a report has reopened it." }
        overflow: { type: boolean, description: "The one group that is no bug, but the rest of a flood." }
        count: { type: integer, format: int64 }
        users: { type: integer, format: int64, description: Anonymous reports are left out. }
        firstSeen: { type: string, format: date-time }
        lastSeen: { type: string, format: date-time }
        firstVersion: { type: string, nullable: true }
        lastVersion: { type: string, nullable: true }
        latestReportId: { type: integer, format: int64 }
        trend:
          type: object
          description: Reports in equal steps, of which the last ends with the present hour.
          required: [start, stepHours, counts]
          properties:
            start: { type: string, format: date-time }
            stepHours: { type: integer }
            counts: { type: array, items: { type: integer, format: int64 } }

    GroupDetail:
      allOf:
        - $ref: "#/components/schemas/Group"
        - type: object
          required: [breakdown]
          properties:
            breakdown:
              type: object
              required: [versions, browsers, os, routes]
              properties:
                versions: &shares
                  type: array
                  description: The most frequent values, highest first. An empty value stands for none.
                  items:
                    type: object
                    required: [value, count]
                    properties:
                      value: { type: string }
                      count: { type: integer, format: int64 }
                browsers: *shares
                os: *shares
                routes: *shares

    Health:
      type: object
      required: [status, checks]
      properties:
        status: &healthStatus { type: string, enum: [UP, DEGRADED, UNKNOWN] }
        checks:
          type: object
          required: [assistant.client-errors]
          properties:
            assistant.client-errors:
              type: object
              required: [status, message, lastHour, warnAt]
              properties:
                status: *healthStatus
                message: { type: string }
                lastHour: { type: integer, description: "Exact up to 100,000 or `warnAt`, whichever is more." }
                warnAt: { type: integer }

    Error:
      type: object
      required: [code, message, hint, requestId]
      additionalProperties: false
      properties:
        code:
          type: string
          enum:
            - VALIDATION
            - UNAUTHENTICATED
            - FORBIDDEN
            - NOT_FOUND
            - METHOD_NOT_ALLOWED
            - TOO_LARGE
            - HEADER_TOO_LARGE
            - UNSUPPORTED_ENCODING
            - RATE_LIMITED
            - INTERNAL
            - UNAVAILABLE
            - TIMEOUT
        message: { type: string }
        hint: { type: string, description: What to do about it. }
        requestId: { type: string }
