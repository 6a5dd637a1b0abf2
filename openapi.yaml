openapi: 3.0.3
info:
  title: clienterrors
  version: "1"
  description: |
    Takes crash reports from browser UIs, scrubs them and stores them in PostgreSQL.

    Paths are shown with the default `CLIENTERRORS_PATH`. Every answer carries `X-Request-Id`.
    On any path, a URL and header of over 64 KiB get 431, in plain text.

    `/api/0/` at the root serves Sentry's upload tools, in Sentry's own protocol; `docs/source-maps.md` describes it.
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
            Clienterrors-Owner: { description: "The caller's mark, if the report had `owner`.", schema: { type: string } }
            Clienterrors-Ignored:
              description: Set if a report with `firstCrash` is noise or in an ignored group, so that its session has not crashed yet.
              schema: { type: string, enum: ["true"] }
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
      description: A user sees only their own reports. Admins, and read and triage tokens, see all.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - { name: scope, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/app"
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/appVersion"
        - { name: route, in: query, schema: { type: string } }
        - { name: errorName, in: query, schema: { type: string } }
        - { name: errorCode, in: query, schema: { type: string } }
        - { name: browser, in: query, schema: { type: string, example: Chrome 156 } }
        - { name: os, in: query, schema: { type: string } }
        - name: tag
          in: query
          description: A tag as `key:value`. Repeat it to ask for several. A backslash escapes a colon in the key.
          schema: { type: array, items: { type: string, example: "plan:pro" } }
        - { name: requestId, in: query, schema: { type: string } }
        - name: q
          in: query
          description: |
            Terms that must all match, in any order and letter case: a word or a "phrase" of the message, the error's name or code,
            or the route; a URL; a request id; a user id; `user:ID`; or a tag, as `key:value`.
          schema: { type: string, maxLength: 1000 }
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
                  searchedTo:
                    type: string
                    format: date-time
                    description: |
                      Present when the page is short, or empty, because the search ran out of time. It has covered the
                      reports back to this time, and `nextCursor` continues it.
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
      description: |
        For admins, and read and triage tokens. It lists the groups that have a report which meets `app`, `environment`, `appVersion`, `since` and
        `until` together. `filtered`, `trend` and the order go by those reports.
      parameters: &groupListParameters
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/period"
        - { name: status, in: query, schema: { type: string, enum: [open, resolved, ignored, all], default: all } }
        - $ref: "#/components/parameters/app"
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/appVersion"
        - { name: assignee, in: query, schema: { type: string }, description: "A user id in any letter case, `me` or `none`." }
        - { name: newIn, in: query, schema: { type: string }, description: The groups that this version brought. }
        - { name: regressedIn, in: query, schema: { type: string }, description: The groups that this version brought back. }
        - name: q
          in: query
          description: |
            Terms as in the list of reports. A word may also be in the group's title, culprit or caller, and one of its stored
            reports must meet all other terms. The search selects groups, and does not narrow their figures.
          schema: { type: string, maxLength: 1000 }
        - name: sort
          in: query
          description: Highest first. `reach` is the users or the callers of crashed sessions, whichever are more.
          schema: { type: string, enum: [lastSeen, firstSeen, count, users, reach], default: lastSeen }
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
    patch:
      tags: [managing]
      operationId: updateGroups
      summary: Make one change to many groups
      description: For admins and triage tokens. It changes all the selected groups, or none.
      parameters: *groupListParameters
      requestBody:
        required: true
        content:
          application/json:
            schema: { allOf: [{ $ref: "#/components/schemas/GroupSelection" }, { $ref: "#/components/schemas/GroupChange" }] }
      responses: &bulkAnswers
        "200":
          description: It is done.
          content:
            application/json:
              schema:
                type: object
                required: [groups]
                properties:
                  groups: { type: integer, description: The number of groups that were selected. }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "413": *tooLarge
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/groups/delete:
    post:
      tags: [managing]
      operationId: deleteGroups
      summary: Delete many groups
      description: For admins. A group goes with all its reports, also those that do not meet the filters.
      parameters: *groupListParameters
      requestBody: &groupSelection
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/GroupSelection" }
      responses: *bulkAnswers

  /qqq/v1/assistant/client-errors/groups/{id}:
    parameters: &groupParameters
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/period"
      - $ref: "#/components/parameters/app"
      - $ref: "#/components/parameters/environment"
      - $ref: "#/components/parameters/appVersion"
      - $ref: "#/components/parameters/since"
      - $ref: "#/components/parameters/until"
    get:
      tags: [reading]
      operationId: getGroup
      summary: One group, with its breakdown
      description: For admins, and read and triage tokens. The id of a group that was merged gives the group that took it over.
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
      summary: Set a group's status or assignee, or add a note
      description: For admins and triage tokens. Repeating a change does nothing. Other members of the body are ignored.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/GroupChange" }
      responses: &changeAnswers
        "200":
          description: The group, after the change.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GroupDetail" }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "409": { $ref: "#/components/responses/Conflict" }
        "413": *tooLarge
        "500": *internal
        "503": *unavailable
        "504": *timeout
    delete:
      tags: [managing]
      operationId: deleteGroup
      summary: Delete a group with its reports
      description: For admins. The group is gone at once, and the reports of a large one follow in the background.
      responses: *bulkAnswers

  /qqq/v1/assistant/client-errors/groups/merge:
    post:
      tags: [managing]
      operationId: mergeSelectedGroups
      summary: Merge many groups into the oldest of them
      description: For admins and triage tokens. The groups must be of one app.
      parameters: *groupListParameters
      requestBody: *groupSelection
      responses: *changeAnswers

  /qqq/v1/assistant/client-errors/groups/{id}/merge:
    parameters: *groupParameters
    post:
      tags: [managing]
      operationId: mergeGroups
      summary: Merge other groups into this one
      description: For admins and triage tokens. The groups must be of one app. The merge holds for later reports and source maps too.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [groupIds]
              properties:
                groupIds: { type: array, minItems: 1, maxItems: 10000, items: { type: integer, format: int64 } }
      responses: *changeAnswers
    delete:
      tags: [managing]
      operationId: unmergeGroups
      summary: Undo the merges into this group
      description: For admins and triage tokens. The groups come back with their ids and statuses. With nothing merged, it does nothing.
      responses: *groupAnswers

  /qqq/v1/assistant/client-errors/groups/{id}/merge/{partId}:
    parameters: *groupParameters
    delete:
      tags: [managing]
      operationId: unmergePart
      summary: Take one part out of a merged group
      description: For admins and triage tokens. If it is not in this group, nothing changes. A group that is inside one of the parts is refused.
      parameters:
        - { name: partId, in: path, required: true, schema: { type: integer, format: int64 }, description: "An id in the group's `merged`." }
      responses: *groupAnswers

  /qqq/v1/assistant/client-errors/groups/{id}/users:
    get:
      tags: [reading]
      operationId: listGroupUsers
      summary: The users whom a group has hit, those with the most reports first
      description: For admins, and read and triage tokens.
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/app"
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/appVersion"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, nextCursor, total]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [userId, count, lastSeen, latestReportId]
                      properties:
                        userId: { type: string }
                        count: { type: integer, format: int64 }
                        lastSeen: { type: string, format: date-time }
                        latestReportId: { type: integer, format: int64 }
                  nextCursor: { type: string, nullable: true }
                  total: { type: integer, description: The users on all pages. }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/groups/{id}/history:
    get:
      tags: [reading]
      operationId: getGroupHistory
      summary: What has happened to a group, newest first
      description: For admins, and read and triage tokens. It gives the latest 200 entries.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The history.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/HistoryEntry" } }
                  nextCursor: { type: string, nullable: true, description: Always null. }
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/groups/{id}/markdown:
    get:
      tags: [reading]
      operationId: getGroupMarkdown
      summary: A group as Markdown, for a ticket or a coding agent
      description: |
        For admins, and read and triage tokens. It holds the title, releases and figures, and one report's frames, source and breadcrumbs. Reported
        text is only in code spans and blocks, and no user is named.
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/app"
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/appVersion"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
      responses:
        "200": { description: The Markdown., content: { text/markdown: {} } }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "404": *notFound
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/releases:
    get:
      tags: [reading]
      operationId: listReleases
      summary: List releases, the latest first
      description: For admins, and read and triage tokens. Releases are ordered by version number where both parse, and otherwise by when they were first seen.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/app"
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/appVersion"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, nextCursor]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Release" } }
                  nextCursor: { type: string, nullable: true }
        "400": *invalid
        "401": *unauthenticated
        "403": *forbidden
        "500": *internal
        "503": *unavailable
        "504": *timeout

  /qqq/v1/assistant/client-errors/mcp:
    post:
      tags: [reading]
      operationId: callMCP
      summary: Send a message of the Model Context Protocol
      description: |
        For admins, and read and triage tokens. It is MCP over Streamable HTTP, with no sessions; `docs/agents.md` lists
        the tools. `Accept` must name `application/json` and `text/event-stream`. The body is at most 64 KiB.
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, description: A JSON-RPC 2.0 message. }
      responses:
        "200":
          description: The JSON-RPC answer.
          content:
            application/json:
              schema: { type: object }
        "202": { description: A notification was taken. }
        "401": *unauthenticated
        "403": *forbidden
        "503": *unavailable
        4XX: { description: "The message breaks the protocol. The answer is plain text, or a JSON-RPC error." }

  /qqq/v1/assistant/client-errors/sourcemaps:
    put:
      tags: [managing]
      operationId: putSourceMap
      summary: Store the source map of one script
      description: |
        For upload tokens and admins. The body is plain or gzipped, and at most 64 MiB unpacked. It is safe to repeat.
        The script needs a version, a content hash in its name, or a debug id.
      parameters:
        - { name: appVersion, in: query, schema: { type: string, maxLength: 64 } }
        - { name: app, in: query, schema: { type: string, maxLength: 64 }, description: "Without it, the map serves every app." }
        - { name: debugId, in: query, schema: { type: string }, description: "The script's debug id. The default is the map's own." }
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
                  app: { type: string }
                  debugId: { type: string }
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

  /qqq/v1/assistant/client-errors/session:
    post:
      tags: [reporting]
      operationId: startSession
      summary: Count a session, and get the caller's mark
      description: It needs no sign-in, and takes no token. The content type is not looked at. The body is at most 4 KiB.
      security: [{}, { bearer: [] }, { cookie: [] }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                app: { type: string, nullable: true }
                environment: { type: string, nullable: true }
                appVersion: { type: string, nullable: true }
                started: { type: boolean, description: "Counts one session. Without it, the request only asks for the mark." }
          "*/*": {}
      responses:
        "200":
          description: The caller's mark.
          content:
            application/json:
              schema:
                type: object
                required: [owner, counted]
                properties:
                  owner:
                    type: string
                    nullable: true
                    description: The mark. It is empty for a signed-out caller, and null if the service cannot tell who the caller is.
                  counted:
                    type: boolean
                    description: False without `started`, and for a signed-out caller unless `CLIENTERRORS_ALLOW_ANONYMOUS` is set.
        "400": *invalid
        "403": *forbidden
        "413": *tooLarge

  /qqq/v1/assistant/client-errors/sentry:
    post:
      tags: [reporting]
      operationId: sendEnvelopeByTunnel
      summary: Send a Sentry envelope, by an SDK's `tunnel`
      description: |
        Error and message events become reports, and each takes a token. Sessions are counted, and need no sign-in
        in an envelope of their own. Other items are skipped. An envelope holds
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

  /qqq/v1/assistant/client-errors/readyz:
    get:
      tags: [operations]
      operationId: getPublicReadiness
      summary: Whether the service takes reports, for a load balancer
      security: []
      responses:
        "200": { description: It does., content: { text/plain: {} } }
        "503": { description: It does not., content: { text/plain: {} } }

  /qqq/v1/assistant/client-errors/console/session:
    post:
      tags: [managing]
      operationId: exchangeToken
      summary: Exchange a bearer token for a console session of the same user
      security:
        - bearer: []
      responses:
        "204":
          description: The session has begun.
          headers:
            Set-Cookie: { required: true, schema: { type: string } }
        "401": *unauthenticated
        "403": *forbidden
        "429": { $ref: "#/components/responses/TooManySessions" }
        "500": *internal
        "503": *unavailable
        "504": *timeout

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
    post: { tags: [pages], operationId: submitGroupStatus, summary: "Change a group, or add a note", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/groups/{id}/users:
    parameters:
      - $ref: "#/components/parameters/id"
    get: { tags: [pages], operationId: showGroupUsers, summary: "A group's users", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/groups/{id}/unmerge:
    parameters:
      - $ref: "#/components/parameters/id"
    post: { tags: [pages], operationId: submitUnmerge, summary: "Undo the merges into a group", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/groups:
    post: { tags: [pages], operationId: submitGroupsChange, summary: "Change the selected groups", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/delete:
    post: { tags: [pages], operationId: submitDelete, summary: "Delete the selected groups, after a question", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/merge:
    post: { tags: [pages], operationId: submitMerge, summary: "Merge groups", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/releases:
    get: { tags: [pages], operationId: showReleases, summary: "The list of releases", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/reports:
    get: { tags: [pages], operationId: showReports, summary: "The list of reports", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/reports/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get: { tags: [pages], operationId: showReport, summary: "A report", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/help:
    get: { tags: [pages], operationId: showHelp, summary: "Help", responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-in:
    get: { tags: [pages], operationId: showSignIn, summary: "Choose how to sign in, or use a link", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-in/{notice}:
    parameters:
      - { name: notice, in: path, required: true, schema: { type: string } }
    get: { tags: [pages], operationId: showSignInNotice, summary: "Where a sign-out, or a link that did not work, leads", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-in/oidc:
    get: { tags: [pages], operationId: beginOIDC, summary: "Go to the OpenID Connect provider", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-in/callback:
    get: { tags: [pages], operationId: finishOIDC, summary: "Come back from the provider", security: [], responses: *pageAnswers }
  /qqq/v1/assistant/client-errors/console/sign-out:
    post: { tags: [pages], operationId: signOut, summary: "End the console's session", security: [], responses: *pageAnswers }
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
      description: The time that `trend` covers. It selects no groups; `since` and `until` do.
      schema: { type: string, enum: [24h, 7d, 30d], default: 24h }
    app: { name: app, in: query, schema: { type: string } }
    environment: { name: environment, in: query, schema: { type: string } }
    appVersion: { name: appVersion, in: query, schema: { type: string } }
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
      description: "`FORBIDDEN`: the caller lacks the right, or a cookie sent from a site that is not allowed."
      headers: *errorHeaders
      content: *error
    NotFound: { description: "`NOT_FOUND`", headers: *errorHeaders, content: *error }
    MethodNotAllowed: { description: "`METHOD_NOT_ALLOWED`", headers: *errorHeaders, content: *error }
    Conflict: { description: "`CONFLICT`: the group has changed since `ifRevision`.", headers: *errorHeaders, content: *error }
    TooLarge: { description: "`TOO_LARGE`", headers: *errorHeaders, content: *error }
    UnsupportedEncoding: { description: "`UNSUPPORTED_ENCODING`", headers: *errorHeaders, content: *error }
    RateLimited:
      description: "`RATE_LIMITED`: the event was dropped, and the SDK is told to back off."
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
        X-Sentry-Rate-Limits: { required: true, schema: { type: string, example: "60:error:key" } }
      content: *error
    TooManySessions: { description: "`RATE_LIMITED`: a user may start 10 sessions a minute.", headers: *errorHeaders, content: *error }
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
        owner:
          type: string
          writeOnly: true
          description: |
            The mark, from the session request, of the user whose crash this was. If that is not the caller, the report is
            stored with no user. Without it, the report is the caller's.
        byCaller:
          type: boolean
          writeOnly: true
          description: The crash was the caller's. If `owner` is another's mark, only the breadcrumbs are dropped.
        firstCrash: { type: boolean, writeOnly: true, description: "Counts the report's session as crashed, once for each `reportId`." }
        scope: { type: string, minLength: 1, maxLength: 64, example: window.error, description: Where the error was caught. }
        message: { type: string, minLength: 1, maxLength: 500 }
        errorName: { type: string, nullable: true, maxLength: 100, example: TypeError }
        errorCode:
          type: string
          nullable: true
          maxLength: 64
          description: The error's `code`, `digest` or HTTP status. A JSON number is taken as its text.
        stack: { type: string, nullable: true, maxLength: 4000 }
        componentStack: { type: string, nullable: true, maxLength: 4000 }
        requestId: { type: string, nullable: true, maxLength: 128, description: To match with the app's server logs. A JSON number is taken as its text. }
        route: { type: string, nullable: true, maxLength: 300, description: "A path or a URL. The path is stored, with a fragment that is itself a path." }
        partType: { type: string, nullable: true, maxLength: 64 }
        renderType: { type: string, nullable: true, maxLength: 64 }
        app: { type: string, nullable: true, maxLength: 64, description: Which of the team's apps. Two apps never share a group. }
        environment: { type: string, nullable: true, maxLength: 64, example: production }
        appVersion: { type: string, nullable: true, maxLength: 64, description: The release. It selects the source maps. }
        fingerprint:
          description: |
            Within one app, equal fingerprints are one group. With `{{ default }}` as an element, the other elements
            split the usual group. It is returned as an array.
          oneOf:
            - { type: array, nullable: true, items: { type: string } }
            - { type: string }
        tags:
          type: object
          nullable: true
          description: Up to 20 keys of 32 characters, with values of 200. A number or a boolean is stored as its text.
          additionalProperties:
            oneOf: [{ type: string }, { type: number }, { type: boolean }]
        breadcrumbs:
          type: array
          nullable: true
          description: What led to the error, oldest first. The newest 30 are stored.
          items:
            type: object
            required: [type, text]
            properties:
              at:
                description: A time, as `occurredAt` is.
                oneOf:
                  - { type: string, format: date-time, nullable: true }
                  - { type: number }
              type: { type: string, enum: [navigation, request, click, input, custom] }
              text: { type: string, maxLength: 200, description: "For a request, `METHOD path status`." }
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
            url: { type: string, description: "The line in the app's repository, where `CLIENTERRORS_SOURCE_URL` gives one." }
            context:
              type: array
              description: The source around the line. Only for admins, and read and triage tokens.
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
            app: { type: string }
            debugId: { type: string }
            reason: { type: string, description: Why no stored map applies. It is absent when none was uploaded. }

    Group:
      type: object
      description: The reports of one bug. `filtered` and `trend` obey the filters, and the other figures are totals.
      required:
        [id, app, title, culprit, caller, status, regressed, overflow, noise, groupedBy, count, users, anonymous, firstSeen, lastSeen,
         thinned, usersIsLowerBound, firstVersion, lastVersion, latestReportId, introducedIn, resolvedIn, regressedIn, ignoredUntil, assignee, revision, filtered, trend]
      properties:
        id: { type: integer, format: int64 }
        app: { type: string, nullable: true }
        title: { type: string }
        culprit: { type: string, description: "The top frame of the app's own code, or empty." }
        caller: { type: string, description: "The app's frame that called the culprit, or empty." }
        groupedBy: { type: string, description: "What its reports have in common, in plain sentences." }
        noise:
          type: string
          nullable: true
          description: Why its reports are no bug of the app, such as `extension` or `crawler`, or null. Such a group starts as ignored.
        status: &groupStatus { type: string, enum: [open, resolved, ignored] }
        regressed: { type: boolean, description: "It was resolved, and a report has reopened it." }
        overflow: { type: boolean, description: "The one group that is no bug, but the rest of a flood." }
        count: { type: integer, format: int64 }
        users: { type: integer, format: int64, description: Anonymous reports are left out. }
        anonymous: { type: integer, format: int64, description: The reports that have no user. }
        firstSeen: { type: string, format: date-time }
        lastSeen: { type: string, format: date-time }
        thinned: { type: integer, format: int64, description: How many of `count` are no longer stored. }
        usersIsLowerBound: { type: boolean, description: "Thinned reports had users, who are no longer known." }
        firstVersion: { type: string, nullable: true }
        lastVersion: { type: string, nullable: true }
        latestReportId: { type: integer, format: int64 }
        introducedIn: { type: string, nullable: true, description: The release that brought it. }
        resolvedIn: { type: string, nullable: true, description: The first version with the fix. }
        regressedIn: { type: string, nullable: true, description: The release that brought it back. }
        ignoredUntil: { type: string, format: date-time, nullable: true, description: When an ignored group opens again. }
        assignee: { type: string, nullable: true }
        revision: { type: integer, format: int64, description: "It rises with each change of status or assignee, regression and merge." }
        filtered: { $ref: "#/components/schemas/Figures" }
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
          required: [breakdown, merged, stillHit]
          properties:
            merged:
              type: array
              description: The first 200 of the groups that people have merged into this one.
              items:
                type: object
                required: [id, title, culprit, status, notes]
                properties:
                  id: { type: integer, format: int64 }
                  title: { type: string }
                  culprit: { type: string }
                  status: *groupStatus
                  notes: { type: array, items: { $ref: "#/components/schemas/HistoryEntry" } }
            stillHit:
              type: object
              nullable: true
              description: Why a resolved group that has had reports since stays resolved.
              required: [versions, lastSeen, explanation]
              properties:
                versions: { type: array, items: { type: string }, description: Up to five of the releases that they come from. }
                lastSeen: { type: string, format: date-time }
                explanation: { type: string }
            breakdown:
              type: object
              description: Of the reports that meet the filters.
              required: [versions, environments, browsers, os, routes, tags, stored, isLowerBound, standouts]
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
                environments: *shares
                browsers: *shares
                os: *shares
                routes: *shares
                tags:
                  type: array
                  description: Up to 20 tags by their keys, each with up to 10 values.
                  items:
                    type: object
                    required: [key, values]
                    properties:
                      key: { type: string }
                      values: *shares
                stored: { type: integer, format: int64, description: "The reports that `browsers`, `os`, `routes`, `tags` and `standouts` cover." }
                isLowerBound: { type: boolean, description: "Other reports were thinned, so the counts in those lists are lower bounds." }
                standouts:
                  type: array
                  description: Up to 5 values that are far more common in this group than in the app's others, the most striking first.
                  items:
                    type: object
                    required: [kind, key, value, count, share, elsewhere]
                    properties:
                      kind: { type: string, enum: [version, environment, browser, os, route, tag] }
                      key: { type: string, description: Empty unless it is a tag. }
                      value: { type: string }
                      count: { type: integer, format: int64 }
                      share: { type: number, description: "The part of the group's stored reports that have it, from 0 to 1." }
                      elsewhere: { type: number, description: The same among the reports of the app's other groups. }

    Figures:
      type: object
      description: Of the reports that meet all the given filters together.
      required: [count, users, anonymous, firstSeen, lastSeen, thinned, countIsLowerBound, usersIsLowerBound]
      properties:
        count: { type: integer, format: int64 }
        users: { type: integer, format: int64 }
        anonymous: { type: integer, format: int64, description: The reports that have no user. }
        firstSeen: { type: string, format: date-time, nullable: true, description: Null when `count` is 0. }
        lastSeen: { type: string, format: date-time, nullable: true }
        thinned: { type: integer, format: int64, description: How many of `count` are no longer stored. }
        countIsLowerBound: { type: boolean, description: "Some thinned reports are left out, as it is not known whether they meet the filters." }
        usersIsLowerBound: { type: boolean, description: "Thinned reports had users, who are no longer known." }

    Release:
      allOf:
        - $ref: "#/components/schemas/Figures"
        - type: object
          required: [app, appVersion, sessions, crashFreeRate, sessionShare, verdict, verdictText, confirmed, newGroups, regressedGroups, previous]
          properties:
            app: { type: string, nullable: true }
            appVersion: { type: string }
            sessions: { type: integer, format: int64, description: The sessions of each hour that overlaps the period. }
            crashFreeRate: { type: number, nullable: true, minimum: 0, maximum: 1, description: The share of its sessions that did not crash. }
            sessionShare:
              type: object
              nullable: true
              description: Its share of its app's sessions, in equal steps of time. A step in which the app had none is null.
              required: [start, stepSeconds, shares]
              properties:
                start: { type: string, format: date-time }
                stepSeconds: { type: integer }
                shares: { type: array, items: { type: number, nullable: true, minimum: 0, maximum: 1 } }
            verdict: { type: string, enum: [worse, better, same, unknown], description: How it compares with `previous`. }
            verdictText: { type: string, description: The verdict and its figures in a sentence. }
            confirmed: { type: boolean, description: Whether more than one caller has been seen on it. }
            newGroups: { type: integer, description: How many groups it brought. }
            regressedGroups: { type: integer, description: How many groups it brought back. }
            previous:
              type: object
              nullable: true
              description: The same app's nearest confirmed release before it or, if there is none, its nearest, under the same filters.
              required: [appVersion, count, users]
              properties:
                appVersion: { type: string }
                count: { type: integer, format: int64 }
                users: { type: integer, format: int64 }

    GroupSelection:
      type: object
      description: It needs either `groupIds` or `all`, and selects up to 10,000 groups.
      properties:
        groupIds: { type: array, maxItems: 10000, items: { type: integer, format: int64 } }
        all: { type: boolean, description: The groups on all pages of the list that the parameters give. An unknown parameter is refused. }

    GroupChange:
      type: object
      description: Every member is optional, and what is left out does not change. Null clears.
      properties:
        status: *groupStatus
        resolvedIn:
          type: string
          nullable: true
          description: The first version with the fix. Alone, it resolves the group. It is ignored with another status.
        until:
          type: string
          format: date-time
          nullable: true
          description: A future time at which an ignored group opens again. Alone, it ignores the group. It is refused with another status.
        assignee: { type: string, nullable: true, maxLength: 255, description: "A user id, `me` or `none`." }
        note: { type: string, nullable: true, maxLength: 4000, description: "For the history. It is stored as typed, and not scrubbed." }
        ifRevision:
          type: integer
          format: int64
          nullable: true
          description: The group's `revision` when you read it. If the group has changed since, the answer is 409.

    HistoryEntry:
      type: object
      required: [at, action, userId, userName, note, appVersion]
      properties:
        at: { type: string, format: date-time }
        groupId: { type: integer, format: int64, description: "The group that it happened to, which may since have been merged into this one." }
        assignee: { type: string, nullable: true, description: "With `assigned`, who got the group." }
        until: { type: string, format: date-time, nullable: true, description: "With `ignored`, when that ends." }
        action: { type: string, enum: [open, resolved, ignored, note, assigned, regressed, merged, unmerged, split] }
        userId: { type: string, nullable: true, description: "Null for what the service did, and once the user is erased." }
        userName: { type: string, nullable: true }
        note: { type: string, nullable: true }
        appVersion: { type: string, nullable: true, description: "The version with the fix, or the one that brought it back." }
        groupIds: { type: array, nullable: true, items: { type: integer, format: int64 }, description: The other groups of a merge or a split. }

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
            - CONFLICT
            - TOO_LARGE
            - UNSUPPORTED_ENCODING
            - RATE_LIMITED
            - INTERNAL
            - UNAVAILABLE
            - TIMEOUT
        message: { type: string }
        hint: { type: string, description: What to do about it. }
        requestId: { type: string }
