openapi: 3.0.3
info:
  title: clienterrors
  version: "1"
  description: |
    Takes crash reports from browser UIs, scrubs them and stores them in PostgreSQL.

    Paths are shown with the default `CLIENTERRORS_PATH`. Every answer carries `X-Request-Id`.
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
          text/plain:
            schema: { type: string, description: "The same JSON, as `sendBeacon` sends it." }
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
          nullable: true
          oneOf:
            - { type: string, format: date-time }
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
            os: { type: string, nullable: true, example: Windows }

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
            - UNSUPPORTED_ENCODING
            - RATE_LIMITED
            - INTERNAL
            - UNAVAILABLE
            - TIMEOUT
        message: { type: string }
        hint: { type: string, description: What to do about it. }
        requestId: { type: string }
