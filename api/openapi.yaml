openapi: 3.0.3
info:
  title: wptally
  version: "1"
  description: |
    Times are RFC 3339 in UTC. Errors are RFC 9457 problems with a stable `code`. Every reply is `Cache-Control: no-store`.
    Every write is safe to repeat, and a 2xx means that it is committed. docs/api.md has the rules that all routes share.

    Any /v1 route outside /v1/admin may answer 401 `session_stale`, when the cookie is behind the WordPress login. These
    routes take the query parameter `login`: with `check` they answer so whenever WordPress may know more than the cookie
    says, and with `member` also when no cookie came.

    `POST` with `?_method=PUT` or `?_method=DELETE` stands for that method, on every route.

    A page's query through the relay begins with `site_tag`. Another site's tag, as from a staging copy, is 403 `wrong_site`.

    A route "for readers" has titles or names. On a site that is not public it answers a guest 401 `login_required`, and a
    member whom the site does not admit 403 `site_private`. See `readers` in the settings.
servers:
  - url: /
    description: A single site, or the main site of a network
  - url: /sites/{site}
    description: |
      Any site of a network. A staff or admin token has its role only on the site in its `blog_id`. On every site, the
      routes below `/v1/admin/users/{id}` answer 404 `user_not_found` for a user who has no role, points or badge there,
      unless the token has `network_admin` or no user.
    variables:
      site: { default: "1" }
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
  /v1/ping:
    get:
      tags: [site]
      summary: Which wptally answers at this address
      description: Two addresses that give the same `id` lead to the same wptally.
      security: []
      responses:
        "200":
          description: The answer
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [id, address_forwarded]
                properties:
                  id: { type: string }
                  address_forwarded: { type: boolean, description: Whether a trusted proxy supplied this request's address }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/status:
    get:
      tags: [site]
      summary: The connection, what the owner should know, and each job's last scheduled run
      responses:
        "200":
          description: The status
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [version, site, wechat_login, address_forwarded, unlisted_proxies, readers, notices, jobs]
                properties:
                  version: { type: string }
                  site: { type: string, description: "The database's name, a space, and the home option" }
                  wechat_login: { type: boolean }
                  address_forwarded: { type: boolean, description: Whether a trusted proxy supplied this request's address }
                  unlisted_proxies:
                    type: array
                    maxItems: 10
                    items: { type: string }
                    description: |
                      Addresses that forward for others but are not in WPTALLY_TRUSTED_PROXIES: any that this request came
                      through, and those that have sent this instance five different visitors lately.
                  readers: { type: string, enum: [everyone, members, staff], description: Who gets titles and names now }
                  notices: { type: array, items: { type: string }, description: "Sentences for the owner, in English" }
                  jobs: { type: array, items: { $ref: "#/components/schemas/JobStatus" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/sites:
    get:
      tags: [site]
      summary: The sites of a network that this instance serves or is trying to, by id
      description: Only on the main site, for a token with `network_admin` or with no user.
      parameters:
        - { name: after, in: query, description: The `next` of the page before, schema: { type: integer, minimum: 0 } }
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page, by default of 50
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [sites, next]
                properties:
                  sites:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [id, state]
                      properties:
                        id: { type: integer }
                        state: { type: string, enum: [starting, ready, failed] }
                        error: { type: string, description: "Why it failed, or why a job of a ready site fails" }
                  next: { type: integer, nullable: true }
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
      description: 404 `export_not_found`.
      parameters:
        - { name: what, in: path, required: true, schema: { type: string, enum: [ledger, check_ins, ranks, badges, unlocks, transfers, events, old_log, votes, stats, comment_likes, issues, preserved] } }
        - { name: poll, in: query, description: "For votes: only those of this poll", schema: { type: string } }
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
      description: |
        Signed as Standard Webhooks specifies, within five minutes of now. The body has at most 256 KiB.
        401 `invalid_signature` or `stale_timestamp`, 413 `too_many_transitions`.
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
                    site: { type: string, description: "Checked as a token's iss is: 403 `wrong_site`" }
                    blog_id: { type: integer, description: "The site of a network, if not the main one. It must be that of the path." }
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
                            - awaits_amount
                            - daily_cap
                            - guest
                            - not_approved
                            - not_found
                            - not_published
                            - only_spam_reverses
                            - own_post
                            - post_limit
                            - predates_install
                            - role_excluded
                            - settled_unpaid
                            - type_not_paid
                            - user_deleted
        default: { $ref: "#/components/responses/Problem" }
  /v1/me:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The member's balance and all-time position
      security: [{ bearer: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/PointType" }]
      responses:
        "200":
          description: The member
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Me" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/ledger:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The member's ledger
      description: It has only the titles and names that the site shows to this member.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/PointType"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/Statement" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/leaderboard:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The members with the most points
      description: |
        For readers. Excluded roles are left out. A period other than all leaves out opening, import and transfer entries,
        and may be a second old.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/PointType"
        - $ref: "#/components/parameters/Period"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Those with more than 0, best first
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [type, members]
                properties:
                  type: { $ref: "#/components/schemas/PointType" }
                  members: { type: array, items: { $ref: "#/components/schemas/Position" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/ledger:
    get:
      tags: [points]
      summary: Any member's ledger
      parameters:
        - $ref: "#/components/parameters/PointType"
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
                type: { $ref: "#/components/schemas/PointTypeKey" }
                correction: { type: boolean, description: "Makes a delta below 0 lower what the member has earned, which spending does not" }
      responses:
        "200": { $ref: "#/components/responses/Entry" }
        "201": { $ref: "#/components/responses/Entry" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/adjustments/{key}:
    get:
      tags: [points]
      summary: The adjustment that was made with an Idempotency-Key
      description: 404 `adjustment_not_found`. A request with that key that is still on its way can yet succeed.
      parameters: [{ name: key, in: path, required: true, schema: { type: string } }]
      responses:
        "200": { $ref: "#/components/responses/Entry" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/ledger:
    get:
      tags: [points]
      summary: Search the whole ledger of one point type
      parameters:
        - $ref: "#/components/parameters/PointType"
        - { name: search, in: query, description: "Part of a reason, a display name, a login or a post's title", schema: { type: string } }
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
  /v1/me/check-in:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The member's streak, and the days of a month on which they checked in
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - { name: month, in: query, description: "Such as 2026-01. By default the site's present month.", schema: { type: string } }
      responses:
        "200":
          description: The calendar
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [day, streak, checked_in, days, enabled, next_awards]
                properties:
                  day: { type: string, format: date, description: The site's today }
                  streak: { type: integer, description: 0 once a day has been missed }
                  checked_in: { type: boolean }
                  days: { type: array, items: { type: string, format: date } }
                  enabled: { type: boolean, description: Whether any point type has the rule check_in }
                  next_awards: { $ref: "#/components/schemas/Awards" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      tags: [points]
      summary: Check in, once on each of the site's days
      description: One check-in pays every point type that has the rule. 409 `check_in_off`.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/PointType" }]
      responses:
        "200":
          description: Today's check-in. A repeat differs only in counted.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [day, streak, points, counted, awards]
                properties:
                  day: { type: string, format: date }
                  streak: { type: integer, minimum: 1 }
                  points: { type: integer, description: What it paid of the type that was asked for }
                  counted: { type: boolean }
                  awards: { $ref: "#/components/schemas/Awards" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/point-types:
    get:
      tags: [points]
      summary: The point types, the built-in one first
      responses:
        "200":
          description: At most 20
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [types]
                properties:
                  types: { type: array, items: { $ref: "#/components/schemas/PointType" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/point-types/{key}:
    parameters: [{ name: key, in: path, required: true, schema: { $ref: "#/components/schemas/PointTypeKey" } }]
    put:
      tags: [points]
      summary: Make a point type, or rename one. A name that is empty becomes the other.
      description: "409 `too_many_point_types`. With `If-None-Match: *`, 412 `point_type_exists`."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: { type: string, maxLength: 60 }
                plural: { type: string, maxLength: 60 }
      responses:
        "200": { $ref: "#/components/responses/PointType" }
        "201": { $ref: "#/components/responses/PointType" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [points]
      summary: Delete a point type that no member has had, with its rules and ranks
      description: 409 `point_type_in_use`.
      responses:
        "200":
          description: Deleted
          content:
            application/json:
              schema: { type: object, required: [deleted], properties: { deleted: { type: boolean } } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/points/rules:
    parameters: [{ $ref: "#/components/parameters/PointType" }]
    get:
      tags: [points]
      summary: What earns how much
      responses:
        "200": { $ref: "#/components/responses/Rules" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [points]
      summary: Change the rules for what happens from now on. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Rules" }
      responses:
        "200": { $ref: "#/components/responses/Rules" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/wechat/login:
    post:
      tags: [wechat]
      summary: Exchange a code from wx.login for a member's token
      description: |
        401 `invalid_code`, 403 `login_blocked`, 403 `wechat_wrong_appid` when the Referer names another mini-program,
        404 `wechat_login_off`, 429 `wechat_rate_limited`, 500 `wechat_misconfigured`, 502 `wechat_error`,
        503 `wechat_unavailable`. docs/miniprogram.md says what to do about each.
      security: []
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [code], properties: { code: { type: string, maxLength: 512 } } }
      responses:
        "200":
          description: A token that lasts a day
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token, user_id, expires_at]
                properties:
                  token: { type: string }
                  user_id: { $ref: "#/components/schemas/ID" }
                  expires_at: { type: string, format: date-time }
        default: { $ref: "#/components/responses/Problem" }
  /v1/posts/{id}/polls/{poll}:
    parameters:
      - $ref: "#/components/parameters/Login"
      - $ref: "#/components/parameters/ID"
      - $ref: "#/components/parameters/PollKey"
    get:
      tags: [polls]
      summary: A post's result, and the caller's vote
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
      description: 409 `wrong_scope` for a site-wide poll.
      parameters: [{ $ref: "#/components/parameters/Voter" }]
  /v1/posts/{id}/polls/{poll}/vote:
    parameters:
      - $ref: "#/components/parameters/Login"
      - $ref: "#/components/parameters/ID"
      - $ref: "#/components/parameters/PollKey"
    put:
      tags: [polls]
      summary: Vote, or replace the whole ballot
      description: |
        422 `unknown_option`, `too_many_choices`. 409 `poll_closed`, also before `opens_at`, and `wrong_scope`. A guest gets
        401 unless `voters` is `anyone`, and 429 `too_many_voters` beyond `guests_per_address`. A repeat changes nothing, and
        is 200 even after the poll has closed.
      security: [{}, { bearer: [] }, { cookie: [] }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              description: One of the two. The order of `options`, and repeats in it, do not matter.
              required: []
              properties:
                option: { $ref: "#/components/schemas/PollOptionKey" }
                options: { type: array, minItems: 1, items: { $ref: "#/components/schemas/PollOptionKey" } }
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
      parameters: [{ $ref: "#/components/parameters/Voter" }]
    delete:
      tags: [polls]
      summary: Withdraw the vote
      description: 409 `poll_closed`, `wrong_scope`.
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
      parameters: [{ $ref: "#/components/parameters/Voter" }]
  /v1/polls/{poll}:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [polls]
      summary: The poll's definition, and its result on each public post, in the order asked
      description: For readers.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/PollKey"
        - $ref: "#/components/parameters/Voter"
        - { name: posts, in: query, description: "Up to 100 ids, joined by commas. Only a site-wide poll needs none.", schema: { type: string } }
      responses:
        "200":
          description: All that a client needs to draw the poll
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [definition, logged_in, posts, result]
                properties:
                  definition: { $ref: "#/components/schemas/Poll" }
                  logged_in: { type: boolean, description: Whether the caller is a member }
                  posts: { type: array, items: { $ref: "#/components/schemas/PollResult" } }
                  result:
                    description: The result of a site-wide poll, whose `posts` is empty. Otherwise null.
                    nullable: true
                    allOf: [{ $ref: "#/components/schemas/PollResult" }]
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/polls:
    get:
      tags: [polls]
      summary: The polls, with their results over all posts
      responses:
        "200":
          description: A page of polls, by default 100
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [polls, next]
                properties:
                  polls: { type: array, items: { $ref: "#/components/schemas/PollOverview" } }
                  next: { type: string, nullable: true, description: "The cursor of the next page, or null" }
        default: { $ref: "#/components/responses/Problem" }
      parameters:
        - { name: order, in: query, schema: { type: string, enum: [key, newest], default: key } }
        - { name: search, in: query, description: "Part of the question or the key, in any case", schema: { type: string } }
        - { name: cursor, in: query, description: "The last reply's `next`", schema: { type: string } }
        - $ref: "#/components/parameters/Limit"
  /v1/admin/polls/{poll}:
    parameters:
      - $ref: "#/components/parameters/PollKey"
    get:
      tags: [polls]
      summary: One poll, with its results over all posts
      responses:
        "200": { $ref: "#/components/responses/PollOverview" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [polls]
      summary: Make, edit or close a poll. A field that is left out keeps its value.
      description: 409 option_has_votes, scope_fixed, or too_many_polls beyond 10,000. 422 duplicate_label.
      parameters:
        - name: If-None-Match
          in: header
          description: Only create. A key that is taken gets 412 `poll_exists`.
          schema: { type: string, enum: ["*"] }
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                question: { type: string, minLength: 1, maxLength: 200 }
                options: { $ref: "#/components/schemas/PollOptions" }
                open: { type: boolean }
                closes_at: { type: string, format: date-time, nullable: true }
                scope: { type: string, enum: [post, site], description: "By default post. Fixed once there are votes." }
                voters: { type: string, enum: [members, anyone], description: By default members }
                max_choices: { type: integer, minimum: 1, maximum: 100, description: By default 1 }
                results: { type: string, enum: [always, after_vote, after_close], description: "By default always. A closed poll shows them to everyone." }
                opens_at: { type: string, format: date-time, nullable: true }
                guests_per_address: { type: integer, minimum: 1, maximum: 10000, description: By default 10 }
      responses:
        "200": { $ref: "#/components/responses/PollOverview" }
        "201": { $ref: "#/components/responses/PollOverview" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [polls]
      summary: Delete a poll that has no votes
      description: 409 poll_has_votes, or poll_built_in for difficulty.
      responses:
        "200":
          description: The key of the deleted poll
          content:
            application/json:
              schema: { type: object, additionalProperties: false, required: [deleted], properties: { deleted: { type: string } } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/polls/{poll}/results:
    get:
      tags: [polls]
      summary: The posts that have votes, from the highest id down
      parameters:
        - $ref: "#/components/parameters/PollKey"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of posts
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [posts, next]
                properties:
                  posts: { type: array, items: { $ref: "#/components/schemas/PollPostResult" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/posts/{id}/views:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    post:
      tags: [stats]
      summary: Count a view, and get the numbers
      description: Repeats within the window, bots, prefetches, staff, the post's author and excluded addresses are not counted.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "#/components/parameters/ID" }
      responses:
        "200": { $ref: "#/components/responses/PostViewed" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/posts/{id}/reaction:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [stats]
      summary: The exact totals and the visitor's reaction. It counts nothing.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "#/components/parameters/ID" }
      responses:
        "200": { $ref: "#/components/responses/PostSeen" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [stats]
      summary: Set the visitor's reaction
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "#/components/parameters/ID" }
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [reaction], properties: { reaction: { type: string, enum: [like, dislike] } } }
      responses:
        "200": { $ref: "#/components/responses/PostSeen" }
        default: { $ref: "#/components/responses/Problem" }
      description: A reaction that the owner has turned off is 409 reaction_off.
    delete:
      tags: [stats]
      summary: Clear it
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "#/components/parameters/ID" }
      responses:
        "200": { $ref: "#/components/responses/PostSeen" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/stats:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [stats]
      summary: The totals of several posts, at most a second old. It counts nothing.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "#/components/parameters/Posts" }
      responses:
        "200": { $ref: "#/components/responses/PostTotalsList" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/top:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [stats]
      summary: The posts with the most views or likes, at most a second old
      description: For readers. Posts that WordPress withholds from them are left out, except with an admin token.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { name: by, in: query, schema: { type: string, enum: [views, likes], default: views } }
        - { name: period, in: query, description: "Calendar days of the site, ending today", schema: { type: string, enum: [all, today, 7d, 30d, 365d], default: all } }
        - { $ref: "#/components/parameters/Limit" }
        - { name: post_type, in: query, description: "A post type, or up to 20 between commas. any is every type that is counted.", schema: { type: string, default: any } }
        - { name: author, in: query, description: "A user's id", schema: { type: integer } }
        - { name: category, in: query, description: "A category's id, which includes those below it", schema: { type: integer } }
        - { name: taxonomy, in: query, description: "The taxonomy of term, such as post_tag", schema: { type: string, maxLength: 32 } }
        - { name: term, in: query, description: "A term's id, which includes those below it. It needs taxonomy.", schema: { type: integer } }
        - { name: language, in: query, description: "The slug of one of Polylang's languages, such as en", schema: { type: string, maxLength: 32 } }
      responses:
        "200": { $ref: "#/components/responses/TopPosts" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/posts/{id}/views:
    put:
      tags: [stats]
      summary: Set a post's view count. Its history stays as it is.
      parameters:
        - { $ref: "#/components/parameters/ID" }
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [views], properties: { views: { $ref: "#/components/schemas/Count" } } }
      responses:
        "200": { $ref: "#/components/responses/PostTotals" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/posts/{id}/history:
    get:
      tags: [stats]
      summary: A post's views and reactions by day
      parameters:
        - { $ref: "#/components/parameters/ID" }
        - { $ref: "#/components/parameters/HistoryFrom" }
        - { $ref: "#/components/parameters/HistoryTo" }
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/stats/history:
    get:
      tags: [stats]
      summary: The whole site's views and reactions by day
      parameters:
        - { $ref: "#/components/parameters/HistoryFrom" }
        - { $ref: "#/components/parameters/HistoryTo" }
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/stats/settings:
    get:
      tags: [stats]
      summary: What counts as a view
      responses:
        "200": { $ref: "#/components/responses/StatsSettings" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [stats]
      summary: Change it. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/StatsSettings" }
      responses:
        "200": { $ref: "#/components/responses/StatsSettings" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/counters/{key}:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [serials]
      summary: A counter as it is now. Looking changes nothing.
      description: Its name is for readers. Anyone else gets the key in its place.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/CounterKey"
      responses:
        "200":
          description: The counter
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Counter" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/counters/{key}/issues:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    post:
      tags: [serials]
      summary: Take the next number
      description: |
        The Idempotency-Key is the issue id, and is looked up before anything else. Refusals use up no number:
        429 `cooldown`, 409 `counter_disabled`, 409 `counter_behind`. An admin token has no cooldown.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/Issue" }
        "201": { $ref: "#/components/responses/Issue" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/counters/{key}/issues/{issue_id}:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [serials]
      summary: Look an issue up by its id
      description: 404 `issue_not_found`.
      security: []
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - { name: issue_id, in: path, required: true, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Issue" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/counters:
    get:
      tags: [serials]
      summary: The counters, in the order of their keys
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of counters
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [counters, next]
                properties:
                  counters: { type: array, items: { $ref: "#/components/schemas/CounterDetail" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/counters/{key}:
    parameters:
      - $ref: "#/components/parameters/CounterKey"
    get:
      tags: [serials]
      summary: A counter with both of its sequences
      responses:
        "200": { $ref: "#/components/responses/CounterDetail" }
        default: { $ref: "#/components/responses/Problem" }
      parameters:
        - $ref: "#/components/parameters/CounterYear"
    put:
      tags: [serials]
      summary: Create or change a counter. A field that is left out keeps its value.
      parameters:
        - name: If-None-Match
          in: header
          description: Only create. A key that is taken gets 412 `counter_exists`.
          schema: { type: string, enum: ["*"] }
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: { type: string, maxLength: 200, description: The key if empty }
                digits: { type: integer, minimum: 1, maximum: 15, description: A minimum width; 6 at first }
                prefix: { type: string, maxLength: 20, description: "`{year}` stands for the year of the site's calendar" }
                cooldown_hours: { type: number, minimum: 0, maximum: 87600, description: 12 at first }
                mode: { $ref: "#/components/schemas/CounterMode" }
                enabled: { type: boolean }
                current:
                  type: integer
                  format: int64
                  minimum: 0
                  maximum: 999999999999999
                  description: Raises the live sequence. Lowering it is 409 `counter_lowered`.
                reset: { $ref: "#/components/schemas/CounterReset" }
                year: { type: integer, minimum: 1000, maximum: 9999, description: "The year of a yearly counter that `current` raises and the reply shows; the current one by default" }
      responses:
        "200": { $ref: "#/components/responses/CounterDetail" }
        "201": { $ref: "#/components/responses/CounterDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/counters/{key}/numbers/{number}:
    get:
      tags: [serials]
      summary: Find an issue by its number
      description: 404 `issue_not_found`, or `number_skipped` if a raise passed over it.
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - { name: number, in: path, required: true, schema: { type: integer, format: int64 } }
        - { name: mode, in: query, description: The active one by default, schema: { $ref: "#/components/schemas/CounterMode" } }
      responses:
        "200": { $ref: "#/components/responses/IssueWithMember" }
        default: { $ref: "#/components/responses/Problem" }
    parameters:
      - $ref: "#/components/parameters/CounterYear"
  /v1/admin/counters/{key}/search:
    get:
      tags: [serials]
      summary: Find an issue by its text, under whatever prefix it was given, or by its bare number
      description: 404 `issue_not_found`, or `number_skipped` if a raise passed over it.
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - { name: text, in: query, required: true, description: "Case, spaces and width do not matter", schema: { type: string } }
        - { name: mode, in: query, description: "By default either for a text, and the active one for a number", schema: { $ref: "#/components/schemas/CounterMode" } }
      responses:
        "200": { $ref: "#/components/responses/IssueWithMember" }
        default: { $ref: "#/components/responses/Problem" }

    parameters:
      - $ref: "#/components/parameters/CounterYear"
  /v1/admin/events:
    get:
      tags: [points]
      summary: What has happened to members, oldest first. It skips nothing, and keeps an event for 30 days.
      description: |
        Without `after` and `since` it begins with the oldest event. 409 `cursor_ahead` for a cursor that the feed has
        not reached, as after a restored backup.
      parameters:
        - { name: after, in: query, description: "The last reply's `next`, or the id of the last event that you have", schema: { type: string } }
        - { name: since, in: query, description: "Without `after`: begin after the last event that happened before this time", schema: { type: string, format: date-time } }
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Up to `limit` events, by default 100
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [events, next, missed]
                properties:
                  events: { type: array, items: { $ref: "#/components/schemas/Event" } }
                  next: { type: string, description: "The cursor to ask with next, also when there were no events" }
                  missed: { type: integer, minimum: 0, description: "How many events that follow `after` had expired. They came before those of this page." }
        default: { $ref: "#/components/responses/Problem" }
  /v1/members:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: Some members' ranks and badges
      description: For readers. An id that no user has is left out.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { name: ids, in: query, required: true, description: "Up to 100 user ids, as in 1,2,3", schema: { type: string } }
        - $ref: "#/components/parameters/PointType"
      responses:
        "200":
          description: In the order asked
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [members]
                properties:
                  members:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [user_id, rank, badges]
                      properties:
                        user_id: { $ref: "#/components/schemas/ID" }
                        rank: { $ref: "#/components/schemas/Rank" }
                        badges: { $ref: "#/components/schemas/HeldBadges" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/ranks:
    parameters: [{ $ref: "#/components/parameters/PointType" }]
    get:
      tags: [points]
      summary: A point type's ranks
      responses:
        "200": { $ref: "#/components/responses/Ranks" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [points]
      summary: Change the ranks. `ranks` replaces the whole list, and may be in any order.
      description: Reads show the new ranks at once. The job `refresh` announces `rank.changed` for the members affected.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Ranks" }
      responses:
        "200": { $ref: "#/components/responses/Ranks" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/badges:
    get:
      tags: [points]
      summary: The site's badges, oldest first
      responses:
        "200":
          description: All of them
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [badges]
                properties:
                  badges: { type: array, items: { $ref: "#/components/schemas/Badge" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/badges/{key}:
    parameters: [{ $ref: "#/components/parameters/BadgeKey" }]
    get:
      tags: [points]
      summary: One badge
      description: 404 `badge_not_found`.
      responses:
        "200": { $ref: "#/components/responses/Badge" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [points]
      summary: Make a badge, or change one. A field that is left out keeps its value.
      description: |
        The job `refresh` gives it to the members who already have its number.
        409 `too_many_badges`. With `If-None-Match: *`, 412 `badge_exists`.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Badge" }
      responses:
        "200": { $ref: "#/components/responses/Badge" }
        "201": { $ref: "#/components/responses/Badge" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [points]
      summary: Delete a badge. Nobody has it from then on, and the job `refresh` announces `badge.lost`.
      description: 404 `badge_not_found`.
      responses:
        "200":
          description: Deleted
          content:
            application/json:
              schema: { type: object, required: [deleted], properties: { deleted: { type: boolean } } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/badges/{key}/holders:
    get:
      tags: [points]
      summary: Who has a badge, in the order of their ids
      parameters:
        - $ref: "#/components/parameters/BadgeKey"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of them
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [members, next]
                properties:
                  members:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [user_id, name, how, at]
                      properties:
                        user_id: { $ref: "#/components/schemas/ID" }
                        name: { type: string }
                        how: { type: string, enum: [earned, given, imported] }
                        at: { type: string, format: date-time }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/badges/{key}:
    parameters: [{ $ref: "#/components/parameters/ID" }, { $ref: "#/components/parameters/BadgeKey" }]
    put:
      tags: [points]
      summary: Give a member a badge, which then stays whatever their numbers do
      description: 404 `badge_not_found`, `user_not_found`.
      responses:
        "200": { $ref: "#/components/responses/Holding" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [points]
      summary: Take a badge. A member who has its number does not earn it again.
      description: 404 `badge_not_found`, `user_not_found`.
      responses:
        "200": { $ref: "#/components/responses/Holding" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/old-log:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The member's history in the plugin that the site has switched from
      description: It moves no balance. It has only the titles and names that the site shows to this member.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/PointType"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/OldLog" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/users/{id}/old-log:
    get:
      tags: [points]
      summary: Any member's history in the plugin that the site has switched from
      parameters:
        - $ref: "#/components/parameters/PointType"
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/OldLog" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/transfers:
    post:
      tags: [points]
      summary: Send points to another member, once for each of the sender's own keys
      description: |
        409 `transfers_off`, `insufficient_points`, `transfer_limit`. 422 `invalid_value` for a transfer to oneself, and
        `idempotency_key_reused` if the key comes back with other values. A repeat is answered even after transfers were
        turned off. 404 `user_not_found` comes only when nothing else is wrong.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Login"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                to: { type: integer, format: int64, description: "The recipient's id. If it is left out, the author of post_id." }
                amount: { type: integer, minimum: 1, maximum: 1000000000 }
                reason: { type: string, maxLength: 500, description: The recipient can read it. It is stored as one line. }
                post_id: { $ref: "#/components/schemas/ID" }
                type: { $ref: "#/components/schemas/PointTypeKey" }
      responses:
        "200": { $ref: "#/components/responses/Transfer" }
        "201": { $ref: "#/components/responses/Transfer" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/transfers/{key}:
    get:
      tags: [points]
      summary: The transfer that the member made with an Idempotency-Key
      description: 404 `transfer_not_found`. A request with that key that is still on its way can yet succeed.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - { name: key, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/Login"
      responses:
        "200": { $ref: "#/components/responses/Transfer" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/posts/{id}/tip:
    get:
      tags: [points]
      summary: Whether the caller can tip the post's author, and with how much
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/PointType"
        - $ref: "#/components/parameters/Login"
      responses:
        "200":
          description: What a tip button needs to know
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [type, enabled, me]
                properties:
                  type: { $ref: "#/components/schemas/PointType" }
                  enabled: { type: boolean, description: "False while transfers are off, or if the author is no longer a user" }
                  me:
                    type: object
                    nullable: true
                    description: Null for a guest, and unless enabled
                    additionalProperties: false
                    required: [user_id, is_author, balance, left_today]
                    properties:
                      user_id: { $ref: "#/components/schemas/ID" }
                      is_author: { type: boolean }
                      balance: { type: integer }
                      left_today: { type: integer, nullable: true, description: Null if there is no daily cap }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/bulk/file:
    post:
      tags: [points]
      summary: Adjust the members that a CSV file lists
      description: |
        The file has the columns `member` and `points`, and optionally `reason` and `type`. Each row counts once under each
        `batch`. A request makes at most 500, so send the same one until `left` is 0.
        A file that has problems is 422 `rows_refused`, and nothing is made. A dry run lists them instead. 409 `rows_changed`
        if a member spent their points or was deleted during the request, which may have made earlier rows.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [file]
              properties:
                file: { type: string, format: byte, description: "At most 512,000 bytes before base64, and 10,000 rows" }
                batch: { type: string }
                correction: { type: boolean, description: Makes a loss lower what the member has earned }
                dry_run: { type: boolean }
      responses:
        "200": { $ref: "#/components/responses/BulkResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/bulk/role:
    post:
      tags: [points]
      summary: Give points to each member of a role
      description: |
        A request covers 500 members, or 5,000 in a dry run, and its counts are of those. Send `next` as `after` until it is
        null. A member gets the same points for the same reason once under each `batch`. 409 `rows_changed` if one was deleted
        during the request.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [role, points]
              properties:
                role: { type: string, description: "Its key in WordPress, such as subscriber" }
                points: { type: integer, minimum: 1, maximum: 1000000000 }
                type: { $ref: "#/components/schemas/PointTypeKey" }
                reason: { type: string, maxLength: 500 }
                batch: { type: string }
                after: { type: integer, format: int64, minimum: 0 }
                dry_run: { type: boolean }
      responses:
        "200": { $ref: "#/components/responses/BulkResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/posts/{id}/unlock:
    parameters: [{ $ref: "#/components/parameters/ID" }, { $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The price of a post's paid part, and whether the caller may read it
      description: |
        For readers. 404 `nothing_to_unlock` if the post has no paid part, or if it is unpublished or withheld and the
        caller may not read it. The part itself is at `wptally/v1/unlocked/{id}` in WordPress's REST API.
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PaidPart" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      tags: [points]
      summary: Buy the paid part
      description: |
        For readers. 201 after a purchase. 200 if the member can read it already, and then nothing is charged.
        404 `nothing_to_unlock`. 409 `price_changed`, `insufficient_points`.
      security: [{ bearer: [] }, { cookie: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [price]
              properties:
                price: { type: integer, description: As it was shown to the member }
                type: { type: string, description: "The point type that was shown. Without it, only the amount is compared." }
      responses:
        "200": { $ref: "#/components/responses/PaidPart" }
        "201": { $ref: "#/components/responses/PaidPart" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/unlocks:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [points]
      summary: The paid parts that the member has bought, without those that were refunded
      description: It has only the titles that the site shows to this member.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The last recorded first
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [unlocks, next]
                properties:
                  unlocks:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [post_id, title, type, price, at]
                      properties:
                        post_id: { $ref: "#/components/schemas/ID" }
                        title: { type: string }
                        type: { $ref: "#/components/schemas/PointTypeKey" }
                        price: { type: integer, description: 0 for an imported purchase }
                        at: { type: string, format: date-time }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/unlocks:
    get:
      tags: [points]
      summary: The sales of paid parts, with those that were refunded
      parameters:
        - { name: user_id, in: query, description: The buyer, schema: { $ref: "#/components/schemas/ID" } }
        - { name: post_id, in: query, schema: { $ref: "#/components/schemas/ID" } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The last recorded first
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [unlocks, next]
                properties:
                  unlocks: { type: array, items: { $ref: "#/components/schemas/Sale" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/unlocks/{id}:
    parameters: [{ $ref: "#/components/parameters/ID" }]
    get:
      tags: [points]
      summary: One sale
      description: 404 `unlock_not_found`.
      responses:
        "200": { $ref: "#/components/responses/Sale" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/admin/unlocks/{id}/refund:
    parameters: [{ $ref: "#/components/parameters/ID" }]
    post:
      tags: [points]
      summary: Give the price back, and take back the author's share and the right to read
      description: A repeat changes nothing, even if the member has bought the post again. 404 `unlock_not_found`.
      responses:
        "200": { $ref: "#/components/responses/Sale" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/comments/{id}/reaction:
    parameters:
      - $ref: "#/components/parameters/ID"
      - $ref: "#/components/parameters/Login"
    put:
      tags: [stats]
      summary: Like a comment. A repeat changes nothing.
      description: 404 `comment_not_found` unless the comment is approved and its post is public.
      security: [{}, { bearer: [] }, { cookie: [] }]
      requestBody:
        required: false
        content:
          application/json:
            schema: { type: object, properties: { reaction: { type: string, enum: [like] } } }
      responses:
        "200": { $ref: "#/components/responses/CommentStats" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [stats]
      summary: Take back the visitor's like of a comment
      description: 404 `comment_not_found` unless the comment is approved and its post is public.
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/CommentStats" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/comment-stats:
    get:
      tags: [stats]
      summary: The exact likes of up to 100 comments, and the visitor's own
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { name: comments, in: query, required: true, description: "Ids, with commas between", schema: { type: string } }
        - $ref: "#/components/parameters/Login"
      responses:
        "200":
          description: Those that are approved and on a public post, in the order asked
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [comments]
                properties:
                  comments: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/CommentStats" } }
        default: { $ref: "#/components/responses/Problem" }
  /v1/me/likes:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [stats]
      summary: The posts that the member likes
      description: >-
        For readers. It leaves out posts that are not public, or that WordPress withholds. After very many of those a
        page can be short or empty, so go on until next is null. limit is 50 by default.
      security: [{ bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The latest like first
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [posts, next]
                properties:
                  posts: { type: array, items: { $ref: "#/components/schemas/LikedPost" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/stats/bar:
    parameters: [{ $ref: "#/components/parameters/Login" }]
    get:
      tags: [stats]
      summary: Which of views, like and dislike the owner wants shown
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200":
          description: The choice, at most a second old
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Bar" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/polls/{poll}/vote:
    parameters:
      - $ref: "#/components/parameters/Login"
      - $ref: "#/components/parameters/PollKey"
    put:
      tags: [polls]
      summary: Vote, or replace the whole ballot
      description: |
        422 `unknown_option`, `too_many_choices`. 409 `poll_closed`, also before `opens_at`, and `wrong_scope`. A guest gets
        401 unless `voters` is `anyone`, and 429 `too_many_voters` beyond `guests_per_address`. A repeat changes nothing, and
        is 200 even after the poll has closed.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/Voter" }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              description: One of the two. The order of `options`, and repeats in it, do not matter.
              required: []
              properties:
                option: { $ref: "#/components/schemas/PollOptionKey" }
                options: { type: array, minItems: 1, items: { $ref: "#/components/schemas/PollOptionKey" } }
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [polls]
      summary: Withdraw the vote
      description: 409 `poll_closed`, `wrong_scope`.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/Voter" }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/polls/{poll}/result:
    parameters:
      - $ref: "#/components/parameters/Login"
      - $ref: "#/components/parameters/PollKey"
      - $ref: "#/components/parameters/Voter"
    get:
      tags: [polls]
      summary: A site-wide poll's result, and the caller's vote
      description: 409 `wrong_scope` for a poll that has a result for each post.
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/polls/{poll}/live:
    parameters: [{ $ref: "#/components/parameters/PollKey" }]
    get:
      tags: [polls]
      summary: The result for those who watch it. It can be a second old, because all viewers share one read.
      description: It ignores tokens and cookies. 409 `wrong_scope`.
      security: [{}]
      parameters:
        - { name: pass, in: query, description: "The `live_pass` of the caller's own result", schema: { type: string } }
      responses:
        "200":
          description: The result
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PollLiveResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/posts/{id}/polls/{poll}/live:
    parameters:
      - $ref: "#/components/parameters/ID"
      - $ref: "#/components/parameters/PollKey"
    get:
      tags: [polls]
      summary: The result for those who watch it. It can be a second old, because all viewers share one read.
      description: It ignores tokens and cookies. 409 `wrong_scope`.
      security: [{}]
      parameters:
        - { name: pass, in: query, description: "The `live_pass` of the caller's own result", schema: { type: string } }
      responses:
        "200":
          description: The result
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PollLiveResult" }
        default: { $ref: "#/components/responses/Problem" }
  /v1/polls:
    get:
      tags: [polls]
      summary: The archive of site-wide polls that have had a vote and whose opening time has come, newest first
      description: For readers.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/Login"
        - $ref: "#/components/parameters/Voter"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of polls, by default 10
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [polls, next]
                properties:
                  polls:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [definition, result]
                      properties:
                        definition: { $ref: "#/components/schemas/Poll" }
                        result: { $ref: "#/components/schemas/PollResult" }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, bearerFormat: JWT, description: Routes under /v1/admin need the role admin. }
    cookie: { type: apiKey, in: cookie, name: wptally_session }
  parameters:
    Login:
      name: login
      in: query
      description: Says that the caller can renew its cookie after 401 `session_stale`. See the description of this API.
      schema: { type: string, enum: [check, member] }
    ID: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/ID" } }
    Posts: { name: posts, in: query, required: true, description: "Up to 100 ids, as in 1,2,3", schema: { type: string } }
    PointType:
      name: type
      in: query
      description: 404 `point_type_not_found`
      schema: { $ref: "#/components/schemas/PointTypeKey" }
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
    PollKey: { name: poll, in: path, required: true, schema: { type: string, pattern: "^[a-z0-9_-]{1,32}$" } }
    HistoryFrom: { name: from, in: query, description: "By default 29 days before to, and at most 730", schema: { type: string, format: date } }
    HistoryTo: { name: to, in: query, description: "Included, and by default the site's today", schema: { type: string, format: date } }
    CounterKey:
      name: key
      in: path
      required: true
      description: Letter case does not matter
      schema: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$" }
    BadgeKey: { name: key, in: path, required: true, schema: { $ref: "#/components/schemas/HonourKey" } }
    CounterYear:
      name: year
      in: query
      description: Only for a yearly counter. By default the current year, or the one in a text that is searched for.
      schema: { type: integer, minimum: 1000, maximum: 9999 }
    Voter:
      name: Tally-Voter
      in: header
      description: |
        A random id that the browser keeps: 16 to 128 of `A-Za-z0-9_-`, or else 400 `invalid_voter_id`. A guest without one is
        their address. Keep sending it after a login: the member's ballot then takes the place of the guest's.
      schema: { type: string }
  responses:
    Problem:
      description: |
        An error. A route's own codes are in its description. Many routes share these:

        - 400 `malformed_request`, `invalid_idempotency_key`
        - 401 `unauthorized` without a token, `invalid_token`, `session_stale`, `login_required`
        - 403 `forbidden` for too low a role, `cross_origin`, `wrong_site`, `site_private`
        - 404 `not_found` for a path, `post_not_found`, `user_not_found`, `poll_not_found`, `counter_not_found`
        - 405 `method_not_allowed`
        - 409 `wrong_user_tables`, when WordPress keeps its users in other tables than wptally was told
        - 413 `body_too_large`
        - 422 `invalid_value`
        - 429 `rate_limited`
        - 500 `internal_error`
        - 503 `starting`, `overloaded`, `database_unavailable`, and `newer_schema` from writes and /readyz once a newer
          wptally has begun to migrate
        - in a network, 404 `unknown_site` and 503 `site_failed`
      headers:
        Retry-After: { description: "Seconds, with 429 and 503", schema: { type: integer } }
        WWW-Authenticate: { description: "Bearer, with 401", schema: { type: string } }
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
              field: { type: string, description: "With `invalid_value`: the field that was refused, if it was one" }
              retry_after: { type: integer, description: "Seconds, as in the header" }
              renew_url:
                type: string
                description: "With `session_stale`: the path on the site to POST to, with the header `Tally-Renew: 1`, for a new cookie"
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
            required: [type, balance, entries, next]
            properties:
              type: { $ref: "#/components/schemas/PointType" }
              balance: { type: integer }
              entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
              next: { $ref: "#/components/schemas/Next" }
    PointType:
      description: The type
      content:
        application/json:
          schema: { $ref: "#/components/schemas/PointType" }
    Rules:
      description: The rules
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Rules" }
    PollResult:
      description: The result, after any change
      content:
        application/json:
          schema: { $ref: "#/components/schemas/PollResult" }
    PollOverview:
      description: The poll, with 201 if it is new
      content:
        application/json:
          schema: { $ref: "#/components/schemas/PollOverview" }
    PostViewed:
      description: The numbers after the view
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [post_id, views, likes, dislikes, my_reaction, counted]
            properties:
              post_id: { $ref: "#/components/schemas/ID" }
              views: { $ref: "#/components/schemas/Count" }
              likes: { $ref: "#/components/schemas/Count" }
              dislikes: { $ref: "#/components/schemas/Count" }
              my_reaction: { $ref: "#/components/schemas/MyReaction" }
              counted: { type: boolean }
    PostSeen:
      description: The numbers, after any change
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [post_id, views, likes, dislikes, my_reaction]
            properties:
              post_id: { $ref: "#/components/schemas/ID" }
              views: { $ref: "#/components/schemas/Count" }
              likes: { $ref: "#/components/schemas/Count" }
              dislikes: { $ref: "#/components/schemas/Count" }
              my_reaction: { $ref: "#/components/schemas/MyReaction" }
    PostTotals:
      description: The totals
      content:
        application/json:
          schema: { $ref: "#/components/schemas/PostTotals" }
    PostTotalsList:
      description: The public posts, in the order asked
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [posts]
            properties:
              posts: { type: array, items: { $ref: "#/components/schemas/PostTotals" } }
    TopPosts:
      description: Highest first, and of equals the lower id. A post with none is left out.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [posts]
            properties:
              posts: { type: array, items: { $ref: "#/components/schemas/TopPost" } }
    History:
      description: Every day of the range, oldest first
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [days]
            properties:
              days: { type: array, items: { $ref: "#/components/schemas/HistoryDay" } }
    StatsSettings:
      description: The settings
      content:
        application/json:
          schema: { $ref: "#/components/schemas/StatsSettings" }
    Issue:
      description: The issue, with 201 the first time and the same body ever after
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Issue" }
    IssueWithMember:
      description: The issue, and the member who took it
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [issue_id, counter_key, mode, number, formatted, issued_at, user_id, name]
            properties:
              issue_id: { type: string }
              counter_key: { type: string }
              mode: { $ref: "#/components/schemas/CounterMode" }
              number: { type: integer, format: int64, minimum: 1 }
              formatted: { type: string }
              issued_at: { type: string, format: date-time }
              user_id: { type: integer, nullable: true, description: "Null for a guest, an admin token or an erased member" }
              name: { type: string }
              year: { $ref: "#/components/schemas/CounterYear" }
    CounterDetail:
      description: The counter
      content:
        application/json:
          schema: { $ref: "#/components/schemas/CounterDetail" }
    Ranks:
      description: The ranks, lowest first
      content:
        application/json:
          schema: { allOf: [{ $ref: "#/components/schemas/Ranks" }], required: [type, basis, ranks, keep_imported, imported] }
    Badge:
      description: The badge
      content:
        application/json:
          schema: { allOf: [{ $ref: "#/components/schemas/Badge" }], required: [key, name, description, image, metric, at_least, type, replaces] }
    Holding:
      description: Whether the member has the badge now
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [user_id, held, changed]
            properties:
              user_id: { $ref: "#/components/schemas/ID" }
              held: { type: boolean }
              changed: { type: boolean, description: False on a repeat }
    OldLog:
      description: A page of entries, newest first
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [entries, next]
            properties:
              entries: { type: array, items: { $ref: "#/components/schemas/OldEntry" } }
              next: { $ref: "#/components/schemas/Next" }
    BulkResult:
      description: How things stand after the request
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [made, done, left, totals, rows, problems, problem_count, ignored_columns, next]
            properties:
              made: { type: integer, description: By this request }
              done: { type: integer, description: By this request or an earlier one }
              left: { type: integer }
              totals:
                type: array
                description: Of the rows that are left
                items:
                  type: object
                  additionalProperties: false
                  required: [type, given, taken]
                  properties:
                    type: { $ref: "#/components/schemas/PointType" }
                    given: { type: integer, format: int64 }
                    taken: { type: integer, format: int64 }
              rows:
                type: array
                maxItems: 100
                description: The first rows
                items:
                  type: object
                  additionalProperties: false
                  required: [line, user_id, login, type, points, reason, made_at]
                  properties:
                    line: { type: integer, description: 0 for a member of a role }
                    user_id: { $ref: "#/components/schemas/ID" }
                    login: { type: string }
                    type: { $ref: "#/components/schemas/PointTypeKey" }
                    points: { type: integer }
                    reason: { type: string }
                    made_at: { type: string, format: date-time, nullable: true }
              problems:
                type: array
                maxItems: 100
                description: The first problems
                items:
                  type: object
                  additionalProperties: false
                  required: [line, code, value, detail]
                  properties:
                    line: { type: integer, description: 0 for the whole file }
                    code:
                      type: string
                      enum:
                        [file_too_large, too_many_rows, not_utf8, no_header, no_rows, repeated_column, other_header, above_header,
                        bad_quotes, extra_cell, split_number, no_member, unknown_member, ambiguous_member, no_points, bad_points,
                        ambiguous_points, points_range, long_reason, unknown_type, ambiguous_type, overdrawn]
                    value: { type: string, description: "The cell, limit or balance that it is about" }
                    detail: { type: string }
              problem_count: { type: integer }
              ignored_columns: { type: array, maxItems: 100, items: { type: string } }
              next: { type: integer, format: int64, nullable: true, description: "For a role: the after of the next request" }
    Transfer:
      description: The transfer, with 201 the first time and 200 on a repeat
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [id, to, type, amount, reason, post_id, balance, at]
            properties:
              id: { $ref: "#/components/schemas/ID" }
              to: { $ref: "#/components/schemas/ID" }
              type: { $ref: "#/components/schemas/PointTypeKey" }
              amount: { type: integer, minimum: 1 }
              reason: { type: string }
              post_id: { type: integer, format: int64, nullable: true }
              balance: { type: integer, description: "The sender's, just after the transfer" }
              at: { type: string, format: date-time }
    PaidPart:
      description: The paid part as the caller sees it, after any purchase
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [post_id, unlocked, price, type, balance]
            properties:
              post_id: { $ref: "#/components/schemas/ID" }
              unlocked: { type: boolean }
              access: { type: string, enum: [buyer, author, editor], description: Why it is unlocked }
              price: { type: integer, minimum: 1, nullable: true, description: Null while it is not for sale }
              type: { nullable: true, allOf: [{ $ref: "#/components/schemas/PointType" }] }
              balance: { type: integer, nullable: true, description: "The member's, in that type" }
    Sale:
      description: The sale
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Sale" }
    CommentStats:
      description: The comment's likes, just after the change
      content:
        application/json:
          schema: { $ref: "#/components/schemas/CommentStats" }
  schemas:
    ID: { type: integer, format: int64, minimum: 1 }
    Next: { type: string, nullable: true, description: "The cursor of the next page, or null on the last" }
    SiteSettings:
      type: object
      additionalProperties: false
      properties:
        post_types: { type: array, maxItems: 100, items: { type: string }, description: "The types that have views, likes and polls. At first, post and page." }
        allowed_origins: { type: array, maxItems: 100, items: { type: string }, description: Other origins whose pages may call the API }
        readers:
          type: string
          enum: [auto, everyone, members, staff]
          description: Who gets titles and names. With auto, the default, it is whoever WordPress shows its pages to.
    JobStatus:
      type: object
      additionalProperties: false
      required: [job, overdue, schedule, last_run, last_success, due_by, error, held, counts]
      properties:
        job: { type: string, enum: [credit, reverse, award, refresh, prune] }
        overdue: { type: boolean, description: Three runs have passed without a success }
        schedule: { type: string }
        last_run: { type: string, format: date-time, nullable: true }
        last_success: { type: string, format: date-time, nullable: true }
        due_by: { type: string, format: date-time, nullable: true }
        error: { type: string }
        held: { type: array, items: { type: string }, description: What awaits reconcile --force }
        counts: { type: object, additionalProperties: { type: integer } }
    Position:
      type: object
      additionalProperties: false
      required: [position, user_id, name, points]
      properties:
        position: { type: integer, minimum: 1, description: Equal scores share one }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string, description: "Plain text. Never an openid, e-mail address or phone number, and a login only if the site shows it already." }
        points: { type: integer }
        is_me: { type: boolean, description: "Only on a leaderboard: whether this is the caller" }
        rank: { $ref: "#/components/schemas/Rank" }
        badges: { $ref: "#/components/schemas/HeldBadges" }
    Me:
      type: object
      additionalProperties: false
      required: [position, user_id, name, points, earned, listed, type, rank, next_rank, to_next_rank, badges]
      properties:
        position: { type: integer, minimum: 1 }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string }
        points: { type: integer }
        earned: { type: integer, description: "All that was gained, less reversals. Spending and transfers do not move it." }
        listed: { type: boolean, description: False if the member's role is left off the leaderboard }
        type: { $ref: "#/components/schemas/PointType" }
        rank: { $ref: "#/components/schemas/Rank" }
        next_rank: { $ref: "#/components/schemas/Rank" }
        to_next_rank: { type: integer, nullable: true, description: How many more points next_rank takes }
        badges: { $ref: "#/components/schemas/HeldBadges" }
    PointTypeKey: { type: string, pattern: "^[a-z0-9_-]{1,32}$", default: points }
    PointType:
      type: object
      description: Both names of the built-in type are empty until it is renamed. Use your own word for points then.
      additionalProperties: false
      required: [key, name, plural]
      properties:
        key: { $ref: "#/components/schemas/PointTypeKey" }
        name: { type: string }
        plural: { type: string }
    Awards:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [type, points]
        properties:
          type: { $ref: "#/components/schemas/PointType" }
          points: { type: integer, minimum: 1 }
    EntryKind:
      type: string
      description: A refund is an unlock above 0 and a sale below 0.
      enum: [opening, credit, reversal, restoration, adjustment, outside, import, unlock, sale, transfer]
    Entry:
      type: object
      additionalProperties: false
      required: [id, user_id, type, kind, rule, delta, balance, object, object_id, other_user_id, reason, at]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string, description: Only in a list }
        post_id: { type: integer, nullable: true, description: "Only in a list: the entry's post, or its comment's, unless that is deleted or withheld" }
        title: { type: string, description: "Only in a list: that post's title" }
        other_user_id: { type: integer, nullable: true, description: The member on the other side of a transfer or a sale }
        other_name: { type: string, description: Only in a list }
        type: { $ref: "#/components/schemas/PointTypeKey" }
        kind: { $ref: "#/components/schemas/EntryKind" }
        rule:
          type: string
          description: Empty for what a post or comment pays its own author, and where the kind says it all
          enum: ["", comment_received, like_received, vote, registration, check_in, correction]
        delta: { type: integer }
        balance: { type: integer, description: After this entry }
        object: { type: string, nullable: true, description: post or comment }
        object_id: { type: integer, nullable: true }
        reason: { type: string }
        at: { type: string, format: date-time }
    Amount: { type: integer, minimum: 0, maximum: 1000000 }
    Rules:
      type: object
      description: A daily cap of 0 means no cap.
      additionalProperties: false
      properties:
        posts:
          type: object
          description: The amount for each post type. It replaces the whole list. At first a post earns 10.
          additionalProperties: { $ref: "#/components/schemas/Amount" }
        comment: { $ref: "#/components/schemas/Amount" }
        daily_post_cap: { $ref: "#/components/schemas/Amount" }
        daily_comment_cap: { $ref: "#/components/schemas/Amount" }
        comment_received: { $ref: "#/components/schemas/Amount" }
        like_received: { $ref: "#/components/schemas/Amount" }
        vote: { $ref: "#/components/schemas/Amount" }
        registration: { $ref: "#/components/schemas/Amount" }
        daily_comment_received_cap: { $ref: "#/components/schemas/Amount" }
        daily_like_cap: { $ref: "#/components/schemas/Amount" }
        daily_vote_cap: { $ref: "#/components/schemas/Amount" }
        daily_transfer_cap: { $ref: "#/components/schemas/Amount" }
        check_in:
          type: array
          description: The amount for each day of a streak. The last repeats. Empty means off.
          maxItems: 366
          items: { $ref: "#/components/schemas/Amount" }
        check_in_on_visit: { type: boolean, description: Whether a member's first counted view of the day checks them in }
        comment_types: { type: array, maxItems: 100, items: { type: string }, default: [comment] }
        comments_per_post: { type: integer, minimum: 0, maximum: 1000000, description: How many of a member's comments on one post pay anyone. 0 means all. }
        own_post_comments: { type: boolean, default: true }
        excluded_roles: { type: array, maxItems: 100, items: { type: string } }
        author_share: { type: integer, minimum: 0, maximum: 100, description: "The percentage of an unlock's price, rounded down" }
        transfers: { type: boolean }
        post_statuses: { type: array, maxItems: 100, items: { type: string }, description: "Other plugins' statuses that count as published. The same for all types." }
        reverse_removed: { type: boolean, description: "Whether trashing and deleting take points back. Spam always does. The same for all types." }
        type: { type: string, writeOnly: true, description: In place of the query parameter }
    PollOptionKey: { type: string, pattern: "^[A-Za-z0-9_-]{1,32}$", description: Matched exactly }
    PollOptions:
      type: array
      description: In the order shown. It replaces the whole list. Up to 20, or as many as an imported poll has.
      minItems: 2
      maxItems: 100
      items:
        type: object
        additionalProperties: false
        required: [key, label]
        properties:
          key: { $ref: "#/components/schemas/PollOptionKey" }
          label: { type: string, minLength: 1, maxLength: 200 }
    PollStats: { type: object, additionalProperties: { type: integer, minimum: 0 }, nullable: true, description: "The votes for every option. Null while the results are hidden." }
    PollPercent:
      type: object
      description: |
        Sums to 100, or is all 0 without votes. Spare points go to the largest remainders, and among equals to the earlier option.
        With several choices it is each option's share of the voters. Null while the results are hidden.
      additionalProperties: { type: integer, minimum: 0, maximum: 100 }
      nullable: true
    Poll:
      type: object
      additionalProperties: false
      required: [poll, question, options, scope, voters, max_choices, results, guests_per_address, open, opens_at, closes_at, state, accepting_votes]
      properties:
        poll: { type: string }
        question: { type: string, minLength: 1, maxLength: 200 }
        options: { $ref: "#/components/schemas/PollOptions" }
        open: { type: boolean }
        closes_at: { type: string, format: date-time, nullable: true }
        accepting_votes: { type: boolean, description: "Whether `state` is open" }
        scope: { type: string, enum: [post, site], description: "By default post. Fixed once there are votes." }
        voters: { type: string, enum: [members, anyone], description: By default members }
        max_choices: { type: integer, minimum: 1, maximum: 100, description: By default 1 }
        results: { type: string, enum: [always, after_vote, after_close], description: "By default always. A closed poll shows them to everyone." }
        opens_at: { type: string, format: date-time, nullable: true }
        guests_per_address: { type: integer, minimum: 1, maximum: 10000, description: By default 10 }
        state: { $ref: "#/components/schemas/PollState" }
    PollOverview:
      type: object
      additionalProperties: false
      required: [poll, question, options, scope, voters, max_choices, results, guests_per_address, open, opens_at, closes_at, state, accepting_votes, stats, percent, total, ballots]
      properties:
        poll: { type: string }
        question: { type: string, minLength: 1, maxLength: 200 }
        options: { $ref: "#/components/schemas/PollOptions" }
        open: { type: boolean }
        closes_at: { type: string, format: date-time, nullable: true }
        accepting_votes: { type: boolean }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
        scope: { type: string, enum: [post, site], description: "By default post. Fixed once there are votes." }
        voters: { type: string, enum: [members, anyone], description: By default members }
        max_choices: { type: integer, minimum: 1, maximum: 100, description: By default 1 }
        results: { type: string, enum: [always, after_vote, after_close], description: "By default always. A closed poll shows them to everyone." }
        opens_at: { type: string, format: date-time, nullable: true }
        guests_per_address: { type: integer, minimum: 1, maximum: 10000, description: By default 10 }
        state: { $ref: "#/components/schemas/PollState" }
        ballots: { type: integer, minimum: 0, description: "How many have voted. Here `voters` says who may." }
    PollResult:
      type: object
      additionalProperties: false
      required: [poll, stats, percent, total, voters, my_vote, my_votes]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        poll: { type: string }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
        my_vote: { type: string, nullable: true, description: "The first of `my_votes`" }
        voters: { type: integer, minimum: 0 }
        my_votes: { type: array, items: { $ref: "#/components/schemas/PollOptionKey" } }
        live_pass: { type: string, description: "Where only voters see the results: opens them on the live route for at least 30 minutes" }
      description: It has no `post_id` if the poll is site-wide.
    PollPostResult:
      type: object
      additionalProperties: false
      required: [post_id, title, status, stats, percent, total, voters]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        title: { type: string, description: Plain text }
        status: { type: string, description: "The post's status, or deleted" }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
        voters: { type: integer, minimum: 0 }
    Count: { type: integer, format: int64, minimum: 0 }
    MyReaction: { type: string, nullable: true, enum: [like, dislike, null] }
    PostTotals:
      type: object
      additionalProperties: false
      required: [post_id, views, likes, dislikes]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        views: { $ref: "#/components/schemas/Count" }
        likes: { $ref: "#/components/schemas/Count" }
        dislikes: { $ref: "#/components/schemas/Count" }
        my_reaction: { type: string, nullable: true, enum: [like, dislike, null], description: "Only in GET /v1/stats, and only for a member" }
    TopPost:
      type: object
      additionalProperties: false
      required: [post_id, title, url, image, count]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        title: { type: string, description: Plain text }
        count: { $ref: "#/components/schemas/Count" }
        url: { $ref: "#/components/schemas/PostURL" }
        image: { $ref: "#/components/schemas/PostImage" }
    HistoryDay:
      type: object
      additionalProperties: false
      required: [day, views, likes, dislikes]
      properties:
        day: { type: string, format: date }
        views: { $ref: "#/components/schemas/Count" }
        likes: { $ref: "#/components/schemas/Count" }
        dislikes: { $ref: "#/components/schemas/Count" }
    StatsSettings:
      type: object
      additionalProperties: false
      properties:
        window_hours: { type: integer, minimum: 1, maximum: 720, description: "How long until a visitor counts again on a post" }
        bot_words: { type: array, maxItems: 100, items: { type: string }, description: "3 to 100 characters each. A User-Agent that contains one, in any case, is not counted." }
        excluded_addresses: { type: array, maxItems: 100, items: { type: string }, description: "Addresses and CIDR networks that are not counted. An IPv6 address stands for its /64." }
        bar: { $ref: "#/components/schemas/Bar" }
    Issue:
      type: object
      additionalProperties: false
      required: [issue_id, counter_key, mode, number, formatted, issued_at]
      properties:
        issue_id: { type: string }
        counter_key: { type: string }
        mode: { $ref: "#/components/schemas/CounterMode" }
        number: { type: integer, format: int64, minimum: 1 }
        formatted: { type: string, example: "000028" }
        issued_at: { type: string, format: date-time }
        year: { $ref: "#/components/schemas/CounterYear" }
    CounterMode: { type: string, enum: [test, live] }
    Counter:
      type: object
      additionalProperties: false
      required: [counter_key, name, current, formatted, digits, prefix, cooldown_hours, mode, enabled, user_id, my_issue, my_retry_after]
      properties:
        user_id: { type: integer, description: "The caller, or 0 for a guest" }
        my_issue: { nullable: true, allOf: [{ $ref: "#/components/schemas/Issue" }], description: A member's latest issue in the active mode }
        my_retry_after: { type: integer, description: Seconds until a member's cooldown ends }
        counter_key: { type: string }
        name: { type: string }
        current: { type: integer, format: int64, description: The last number of the active mode }
        formatted: { type: string, example: TEST 000028 }
        digits: { type: integer }
        prefix: { type: string }
        cooldown_hours: { type: number }
        mode: { $ref: "#/components/schemas/CounterMode" }
        enabled: { type: boolean }
        reset: { $ref: "#/components/schemas/CounterReset" }
        year: { $ref: "#/components/schemas/CounterYear" }
        shown_prefix: { type: string, description: "The prefix with `{year}` filled in" }
    CounterDetail:
      type: object
      additionalProperties: false
      required: [counter_key, name, current, formatted, digits, prefix, cooldown_hours, mode, enabled, live_current, test_current, raise_to]
      properties:
        counter_key: { type: string }
        name: { type: string }
        current: { type: integer, format: int64, description: The last number of the active mode }
        formatted: { type: string }
        digits: { type: integer }
        prefix: { type: string }
        cooldown_hours: { type: number }
        mode: { $ref: "#/components/schemas/CounterMode" }
        enabled: { type: boolean }
        live_current: { type: integer, format: int64 }
        test_current: { type: integer, format: int64 }
        raise_to:
          type: integer
          format: int64
          nullable: true
          description: Set after a restored backup. No live number is issued until `current` is raised to at least this.
        reset: { $ref: "#/components/schemas/CounterReset" }
        reset_to:
          allOf: [{ $ref: "#/components/schemas/CounterReset" }]
          description: Only after a restored backup has undone a change of `reset`. No live number is issued until `reset` is this again.
        year: { $ref: "#/components/schemas/CounterYear" }
        shown_prefix: { type: string, description: "The prefix with `{year}` filled in" }
        years:
          type: array
          description: Only for a yearly counter. Each year that has numbers, newest first.
          items:
            type: object
            additionalProperties: false
            required: [year, live_current, test_current, raise_to]
            properties:
              year: { type: integer }
              live_current: { type: integer, format: int64 }
              test_current: { type: integer, format: int64 }
              raise_to: { type: integer, format: int64, nullable: true }
    Event:
      type: object
      additionalProperties: false
      required: [id, type, user_id, data, at]
      properties:
        id: { type: integer, minimum: 1, description: "It never changes. Ids count from 1, without gaps." }
        type:
          type: string
          description: "`erased` stands in for an event that was erased with its member's personal data"
          enum: [points.changed, rank.changed, badge.earned, badge.lost, post.unlocked, member.created, erased]
        user_id: { type: integer, description: "0 for `erased`" }
        data: { type: object, description: "For `points.changed` an Entry. docs/events.md has the other types' fields." }
        at: { type: string, format: date-time }
    HonourKey: { type: string, pattern: "^[a-z0-9_-]{1,64}$" }
    Image: { type: string, nullable: true, maxLength: 1000, description: An http or https address }
    Rank:
      type: object
      nullable: true
      additionalProperties: false
      required: [key, name, min]
      properties:
        key: { $ref: "#/components/schemas/HonourKey" }
        name: { type: string, maxLength: 100 }
        min: { type: integer, format: int64, description: The points at which it begins }
        image: { $ref: "#/components/schemas/Image" }
    Ranks:
      type: object
      additionalProperties: false
      properties:
        type: { $ref: "#/components/schemas/PointTypeKey" }
        basis: { type: string, enum: [earned, balance], default: earned }
        ranks: { type: array, maxItems: 100, description: No two have the same key or min, items: { $ref: "#/components/schemas/Rank" } }
        keep_imported: { type: boolean, default: true, description: Whether members keep a rank from another plugin that their points would not give them }
        imported: { type: boolean, readOnly: true, description: Whether an import made these ranks }
    Badge:
      type: object
      additionalProperties: false
      properties:
        key: { allOf: [{ $ref: "#/components/schemas/HonourKey" }], readOnly: true }
        name: { type: string, maxLength: 100 }
        description: { type: string, maxLength: 500 }
        image: { $ref: "#/components/schemas/Image" }
        metric:
          type: string
          nullable: true
          enum: [posts, comments, likes_received, votes, check_in_streak, earned, null]
          description: Null for a badge that is given by hand. One that was earned by the first four goes when the count falls.
        at_least: { type: integer, format: int64, minimum: 0, description: 1 or more if there is a metric }
        type: { type: string, nullable: true, description: "The point type of the metric earned, by default points" }
        replaces: { type: string, nullable: true, description: "The key of a lower badge, which is not shown for those who have this one" }
        holders: { type: integer, readOnly: true, description: "Only in the reply to a GET: how many members have it. Above 200, as of the last refresh" }
    HeldBadges:
      type: array
      description: In the order of the site's badges, without those that another replaces
      items:
        type: object
        additionalProperties: false
        required: [key, name, description, image, at]
        properties:
          key: { $ref: "#/components/schemas/HonourKey" }
          name: { type: string }
          description: { type: string }
          image: { $ref: "#/components/schemas/Image" }
          at: { type: string, format: date-time }
    OldEntry:
      type: object
      additionalProperties: false
      required: [id, delta, text, post_id, title, at]
      properties:
        id: { type: integer }
        delta: { type: integer }
        text: { type: string, description: "Plain text, in the old plugin's words. Empty after an erasure." }
        post_id: { type: integer, nullable: true, description: "The post that it is about, if the caller may see its title" }
        title: { type: string }
        at: { type: string, format: date-time }
    Sale:
      type: object
      description: A deleted user has no name, and a deleted post no title.
      additionalProperties: false
      required: [id, user_id, name, post_id, title, type, price, author_id, author_name, share, source, at, refunded_at]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        user_id: { $ref: "#/components/schemas/ID" }
        name: { type: string }
        post_id: { $ref: "#/components/schemas/ID" }
        title: { type: string }
        type: { $ref: "#/components/schemas/PointTypeKey" }
        price: { type: integer, description: 0 for an imported purchase }
        author_id: { type: integer, description: 0 if the post had no author }
        author_name: { type: string }
        share: { type: integer, description: What the author got }
        source: { type: string, description: "The plugin that it was imported from, or empty" }
        at: { type: string, format: date-time }
        refunded_at: { type: string, format: date-time, nullable: true }
    CommentStats:
      type: object
      additionalProperties: false
      required: [comment_id, likes, my_reaction]
      properties:
        comment_id: { $ref: "#/components/schemas/ID" }
        likes: { type: integer, minimum: 0 }
        my_reaction: { type: string, nullable: true, enum: [like, null] }
    CounterReset:
      type: string
      enum: [never, yearly]
      description: |
        Whether the counter starts again from 1 in each year of the site's calendar; never at first. Yearly needs `{year}`
        in the prefix. Once there are live numbers, a change is 409 `counter_reset_fixed`.
    CounterYear: { type: integer, example: 2027, description: "The year that the numbers are of. Only a yearly counter has it." }
    PostURL:
      type: string
      description: The permalink. Until the plugin has stored it, the address ?p=ID, which WordPress redirects there.
    PostImage: { type: string, nullable: true, description: "The address of the featured image in the size medium, or null" }
    LikedPost:
      type: object
      additionalProperties: false
      required: [post_id, title, url, image, at]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        title: { type: string, description: Plain text }
        url: { $ref: "#/components/schemas/PostURL" }
        image: { $ref: "#/components/schemas/PostImage" }
        at: { type: string, format: date-time }
    Bar:
      type: object
      additionalProperties: false
      description: Each is true at first. A reaction that is off is refused, but can still be cleared.
      properties:
        views: { type: boolean, description: Views are counted either way }
        like: { type: boolean }
        dislike: { type: boolean }
    PollState: { type: string, enum: [scheduled, open, closed] }
    PollLiveResult:
      type: object
      additionalProperties: false
      required: [poll, state, stats, percent, total, voters]
      properties:
        post_id: { $ref: "#/components/schemas/ID" }
        poll: { type: string }
        state: { $ref: "#/components/schemas/PollState" }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
        voters: { type: integer, minimum: 0 }
