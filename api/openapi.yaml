openapi: 3.0.3
info:
  title: wptally
  version: "1"
  description: |
    Times are RFC 3339 in UTC. Errors are RFC 9457 problems with a stable `code`. Every reply is `Cache-Control: no-store`.
    Every write is safe to repeat, and a 2xx means that it is committed. docs/api.md has the rules that all routes share.
servers:
  - url: /
security:
  - bearer: []
paths:
  /healthz:
    get:
      tags: [site]
      summary: 200 while the process lives
      security: []
      responses:
        "200": { $ref: "#/components/responses/Health" }
  /readyz:
    get:
      tags: [site]
      summary: 200 once the site is migrated and adopted, and the database answers
      security: []
      responses:
        "200": { $ref: "#/components/responses/Health" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/status:
    get:
      tags: [site]
      summary: The connection, and each job's last scheduled run
      responses:
        "200":
          description: The status
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [version, site, wechat_login, address_forwarded, jobs]
                properties:
                  version: { type: string }
                  site: { type: string, description: "The database's name, a space, and the home option" }
                  wechat_login: { type: boolean }
                  address_forwarded: { type: boolean, description: Whether a trusted proxy supplied this request's address }
                  jobs: { type: array, items: { $ref: "#/components/schemas/JobStatus" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/settings:
    get:
      tags: [site]
      summary: The settings that several features share
      responses:
        "200": { $ref: "#/components/responses/SiteSettings" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [site]
      summary: Change them. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/SiteSettings" }
      responses:
        "200": { $ref: "#/components/responses/SiteSettings" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/exports/{what}:
    get:
      tags: [site]
      summary: The same CSV as wptally export, streamed. A failure midway breaks the connection.
      parameters:
        - { name: what, in: path, required: true, schema: { type: string, enum: [ledger, votes, stats, issues] } }
      responses:
        "200":
          description: UTF-8 without a byte order mark
          content:
            text/csv:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/personal-data:
    parameters: [{ $ref: "#/components/parameters/ID" }]
    get:
      tags: [site]
      summary: All that is held about a user, 500 rows a page
      parameters:
        - { name: page, in: query, schema: { type: integer, minimum: 1, default: 1 } }
      responses:
        "200":
          description: The tables that have rows on this page
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [tables, done]
                properties:
                  done: { type: boolean }
                  tables:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [name, columns, rows]
                      properties:
                        name: { type: string }
                        columns: { type: array, items: { type: string } }
                        rows: { type: array, items: { type: array, items: { nullable: true } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [site]
      summary: Make it anonymous, keeping amounts and totals
      responses:
        "200":
          description: Erased
          content:
            application/json:
              schema: { type: object, required: [erased], properties: { erased: { type: boolean } } }
        default: { $ref: "#/components/responses/Problem" }

  /hooks/wordpress:
    post:
      tags: [points]
      summary: Settle the posts and comments that changed
      description: Signed as Standard Webhooks specifies, within five minutes of now. The body has at most 256 KiB.
      security: []
      parameters:
        - { name: webhook-id, in: header, required: true, schema: { type: string } }
        - { name: webhook-timestamp, in: header, required: true, schema: { type: integer } }
        - { name: webhook-signature, in: header, required: true, schema: { type: string } }
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [type, data]
              properties:
                type: { type: string, enum: [status.changed] }
                timestamp: { type: string, format: date-time }
                data:
                  type: object
                  required: [transitions]
                  properties:
                    site: { type: string }
                    transitions:
                      type: array
                      maxItems: 500
                      items:
                        type: object
                        required: [object, id]
                        properties:
                          object: { type: string, enum: [post, comment] }
                          id: { $ref: "#/components/schemas/ID" }
                          from: { type: string, description: For the log only }
                          to: { type: string, description: For the log only }
      responses:
        "200":
          description: Committed. One result for each transition, in order.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [results]
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [object, id, result]
                      properties:
                        object: { type: string, enum: [post, comment] }
                        id: { $ref: "#/components/schemas/ID" }
                        result: { type: string, enum: [credited, reversed, restored, pending, unchanged] }
                        reason:
                          type: string
                          description: Only with unchanged
                          enum:
                            - already_credited
                            - already_reversed
                            - daily_cap
                            - guest
                            - not_approved
                            - not_found
                            - not_published
                            - only_spam_reverses
                            - predates_install
                            - role_excluded
                            - settled_unpaid
                            - type_not_paid
                            - user_deleted
        default: { $ref: "#/components/responses/Problem" }
  /v1/me:
    get:
      tags: [points]
      summary: The member's balance and all-time position
      security: [{ bearer: [] }, { cookie: [] }]
      responses:
        "200":
          description: The standing
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Standing" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/ledger:
    get:
      tags: [points]
      summary: The member's ledger
      security: [{ bearer: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/Cursor" }, { $ref: "#/components/parameters/Limit" }]
      responses:
        "200": { $ref: "#/components/responses/Statement" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/leaderboard:
    get:
      tags: [points]
      summary: The members with the most points
      description: A period other than all leaves out opening and import entries, and may be a second old.
      security: []
      parameters: [{ $ref: "#/components/parameters/Period" }, { $ref: "#/components/parameters/Limit" }]
      responses:
        "200":
          description: Those with more than 0, best first
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [members]
                properties:
                  members: { type: array, items: { $ref: "#/components/schemas/Standing" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/ledger:
    get:
      tags: [points]
      summary: Any member's ledger
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/Statement" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/adjustments:
    post:
      tags: [points]
      summary: Add or spend points, once for each key
      description: 409 insufficient_points if it would overdraw. 422 idempotency_key_reused if the key comes back with other values.
      parameters: [{ $ref: "#/components/parameters/ID" }, { $ref: "#/components/parameters/IdempotencyKey" }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [delta]
              properties:
                delta: { type: integer, minimum: -1000000000, maximum: 1000000000, description: Not 0 }
                reason: { type: string, maxLength: 500 }
      responses:
        "200": { $ref: "#/components/responses/Entry" }
        "201": { $ref: "#/components/responses/Entry" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/ledger:
    get:
      tags: [points]
      summary: Search the whole ledger
      parameters:
        - { name: search, in: query, description: "Part of a reason, a display name or a login", schema: { type: string } }
        - { name: user_id, in: query, schema: { $ref: "#/components/schemas/ID" } }
        - { name: kind, in: query, schema: { $ref: "#/components/schemas/EntryKind" } }
        - { name: object, in: query, schema: { type: string, enum: [post, comment] } }
        - { name: object_id, in: query, schema: { $ref: "#/components/schemas/ID" } }
        - { name: from, in: query, description: "The first day, in the site's time zone", schema: { type: string, format: date } }
        - { name: to, in: query, description: The last day, schema: { type: string, format: date } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Entries, newest first, each with its member's name
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [entries, next]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/points/rules:
    get:
      tags: [points]
      summary: What earns how much
      responses:
        "200": { $ref: "#/components/responses/Rules" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [points]
      summary: Change the rules for what is seen from now on. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Rules" }
      responses:
        "200": { $ref: "#/components/responses/Rules" }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, bearerFormat: JWT, description: Routes under /v1/admin need the role admin. }
    cookie: { type: apiKey, in: cookie, name: wptally_session }
  parameters:
    ID: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/ID" } }
    Posts: { name: posts, in: query, required: true, description: "Up to 100 ids, as in 1,2,3", schema: { type: string } }
    Cursor: { name: cursor, in: query, description: The next of the page before, schema: { type: string } }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100 } }
    Period:
      { name: period, in: query, description: "Calendar days of the site, ending today", schema: { type: string, enum: [all, today, 7d, 30d], default: all } }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      required: true
      description: Case-sensitive, quoted or bare. It never expires.
      schema: { type: string, pattern: '^"?[A-Za-z0-9_-]{16,128}"?$' }
  responses:
    Problem:
      description: An error. 429 and 503 carry Retry-After.
      content:
        application/problem+json:
          schema:
            type: object
            additionalProperties: false
            required: [title, status, code, detail]
            properties:
              title: { type: string }
              status: { type: integer }
              code: { type: string, pattern: "^[a-z_]+$" }
              detail: { type: string }
              retry_after: { type: integer, description: "Seconds, as in the header" }
    Health:
      description: All is well
      content:
        application/json:
          schema: { type: object, required: [status], properties: { status: { type: string } } }
    SiteSettings:
      description: The settings
      content:
        application/json:
          schema: { $ref: "#/components/schemas/SiteSettings" }
    Entry:
      description: The entry, with 201 the first time and 200 on a repeat
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Entry" }
    Statement:
      description: The balance and a page of entries, newest first
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [balance, entries, next]
            properties:
              balance: { type: integer }
              entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
              next: { $ref: "#/components/schemas/Next" }
    Rules:
      description: The rules
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Rules" }
  schemas:
    ID: { type: integer, format: int64, minimum: 1 }
    Next: { type: string, nullable: true, description: "The cursor of the next page, or null on the last" }
    SiteSettings:
      type: object
      additionalProperties: false
      properties:
        post_types: { type: array, maxItems: 100, items: { type: string }, description: "The types that have views, likes and polls" }
        allowed_origins: { type: array, maxItems: 100, items: { type: string }, description: Other origins whose pages may call the API }
    JobStatus:
      type: object
      additionalProperties: false
      required: [job, overdue, schedule, last_run, last_success, due_by, error, held, counts]
      properties:
        job: { type: string, enum: [credit, reverse, refresh, prune] }
        overdue: { type: boolean, description: Three runs have passed without a success }
        schedule: { type: string }
        last_run: { type: string, format: date-time, nullable: true }
        last_success: { type: string, format: date-time, nullable: true }
        due_by: { type: string, format: date-time, nullable: true }
        error: { type: string }
        held: { type: array, items: { type: string }, description: What awaits reconcile --force }
        counts: { type: object, additionalProperties: { type: integer } }
    Standing:
      type: object
      additionalProperties: false
      required: [position, user_id, name, points]
      properties:
        position: { type: integer, minimum: 1, description: Equal scores share one }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string, description: "Plain text, never a login or an e-mail address" }
        points: { type: integer }
    EntryKind: { type: string, enum: [opening, credit, reversal, restoration, adjustment, outside, import] }
    Entry:
      type: object
      additionalProperties: false
      required: [id, user_id, kind, delta, balance, object, object_id, reason, at]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string, description: Only in a search }
        kind: { $ref: "#/components/schemas/EntryKind" }
        delta: { type: integer }
        balance: { type: integer, description: After this entry }
        object: { type: string, nullable: true, description: post or comment }
        object_id: { type: integer, nullable: true }
        reason: { type: string }
        at: { type: string, format: date-time }
    Amount: { type: integer, minimum: 0, maximum: 1000000 }
    Rules:
      type: object
      additionalProperties: false
      properties:
        posts:
          type: object
          description: The amount for each post type. It replaces the whole list.
          additionalProperties: { $ref: "#/components/schemas/Amount" }
        comment: { $ref: "#/components/schemas/Amount" }
        daily_post_cap: { $ref: "#/components/schemas/Amount" }
        daily_comment_cap: { $ref: "#/components/schemas/Amount" }
        excluded_roles: { type: array, maxItems: 100, items: { type: string } }
        reverse_removed: { type: boolean, description: Whether trashing and deleting take points back. Spam always does. }
