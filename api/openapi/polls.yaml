openapi: 3.0.3
info: { title: wptally polls and WeChat login, version: "1" }
security:
  - bearer: []
paths:
  /v1/wechat/login:
    post:
      tags: [wechat]
      summary: Exchange a code from wx.login for a member's token
      description: 404 when login is off, 401 for a bad or spent code, 503 when WeChat cannot be reached.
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
                  user_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
                  expires_at: { type: string, format: date-time }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/posts/{id}/polls/{poll}:
    parameters:
      - $ref: "../openapi.yaml#/components/parameters/ID"
      - $ref: "#/components/parameters/PollKey"
    get:
      tags: [polls]
      summary: A post's result, and the caller's vote
      security: [{}, { bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/posts/{id}/polls/{poll}/vote:
    parameters:
      - $ref: "../openapi.yaml#/components/parameters/ID"
      - $ref: "#/components/parameters/PollKey"
    put:
      tags: [polls]
      summary: Vote, or change the vote
      description: 422 unknown_option, 409 poll_closed. A repeat writes nothing, and is 200 even after the poll has closed.
      security: [{ bearer: [] }, { cookie: [] }]
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [option], properties: { option: { $ref: "#/components/schemas/PollOptionKey" } } }
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
    delete:
      tags: [polls]
      summary: Withdraw the vote
      security: [{ bearer: [] }, { cookie: [] }]
      responses:
        "200": { $ref: "#/components/responses/PollResult" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/polls/{poll}:
    get:
      tags: [polls]
      summary: The poll's definition, and its result on each public post, in the order asked
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/PollKey"
        - $ref: "../openapi.yaml#/components/parameters/Posts"
      responses:
        "200":
          description: All that a client needs to draw the poll
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [definition, logged_in, posts]
                properties:
                  definition: { $ref: "#/components/schemas/Poll" }
                  logged_in: { type: boolean, description: Whether the caller is a member }
                  posts: { type: array, items: { $ref: "#/components/schemas/PollResult" } }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/polls:
    get:
      tags: [polls]
      summary: Every poll, with its results over all posts
      responses:
        "200":
          description: The polls, by key
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [polls]
                properties:
                  polls: { type: array, items: { $ref: "#/components/schemas/PollOverview" } }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/polls/{poll}:
    parameters:
      - $ref: "#/components/parameters/PollKey"
    get:
      tags: [polls]
      summary: One poll, with its results over all posts
      responses:
        "200": { $ref: "#/components/responses/PollOverview" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
    put:
      tags: [polls]
      summary: Make, edit or close a poll. A field that is left out keeps its value.
      description: 409 option_has_votes, or too_many_polls beyond 100.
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
      responses:
        "200": { $ref: "#/components/responses/PollOverview" }
        "201": { $ref: "#/components/responses/PollOverview" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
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
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/polls/{poll}/results:
    get:
      tags: [polls]
      summary: The posts that have votes, from the highest id down
      parameters:
        - $ref: "#/components/parameters/PollKey"
        - $ref: "../openapi.yaml#/components/parameters/Cursor"
        - $ref: "../openapi.yaml#/components/parameters/Limit"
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
                  next: { $ref: "../openapi.yaml#/components/schemas/Next" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { $ref: "../openapi.yaml#/components/securitySchemes/bearer" }
    cookie: { $ref: "../openapi.yaml#/components/securitySchemes/cookie" }
  parameters:
    PollKey: { name: poll, in: path, required: true, schema: { type: string, pattern: "^[a-z0-9_-]{1,32}$" } }
  responses:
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
  schemas:
    PollOptionKey: { type: string, pattern: "^[A-Za-z0-9_-]{1,32}$", description: Matched exactly }
    PollOptions:
      type: array
      description: In the order shown. It replaces the whole list.
      minItems: 2
      maxItems: 20
      items:
        type: object
        additionalProperties: false
        required: [key, label]
        properties:
          key: { $ref: "#/components/schemas/PollOptionKey" }
          label: { type: string, minLength: 1, maxLength: 100 }
    PollStats: { type: object, description: The votes for every option, additionalProperties: { type: integer, minimum: 0 } }
    PollPercent:
      type: object
      description: Sums to 100, or is all 0 without votes
      additionalProperties: { type: integer, minimum: 0, maximum: 100 }
    Poll:
      type: object
      additionalProperties: false
      required: [poll, question, options, open, closes_at, accepting_votes]
      properties:
        poll: { type: string }
        question: { type: string, minLength: 1, maxLength: 200 }
        options: { $ref: "#/components/schemas/PollOptions" }
        open: { type: boolean }
        closes_at: { type: string, format: date-time, nullable: true }
        accepting_votes: { type: boolean, description: "Open, and before any closing time" }
    PollOverview:
      type: object
      additionalProperties: false
      required: [poll, question, options, open, closes_at, accepting_votes, stats, percent, total]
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
    PollResult:
      type: object
      additionalProperties: false
      required: [post_id, poll, stats, percent, total, my_vote]
      properties:
        post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
        poll: { type: string }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
        my_vote: { type: string, nullable: true }
    PollPostResult:
      type: object
      additionalProperties: false
      required: [post_id, title, status, stats, percent, total]
      properties:
        post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
        title: { type: string, description: Plain text }
        status: { type: string, description: "The post's status, or deleted" }
        stats: { $ref: "#/components/schemas/PollStats" }
        percent: { $ref: "#/components/schemas/PollPercent" }
        total: { type: integer, minimum: 0 }
