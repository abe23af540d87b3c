openapi: 3.0.3
info: { title: wptally serial numbers, version: "1" }
security:
  - bearer: []
paths:
  /v1/counters/{key}:
    get:
      tags: [serials]
      summary: A counter as it is now. Looking changes nothing.
      security: []
      parameters:
        - $ref: "#/components/parameters/CounterKey"
      responses:
        "200":
          description: The counter
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Counter" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/counters/{key}/issues:
    post:
      tags: [serials]
      summary: Take the next number
      description: |
        The Idempotency-Key is the issue id, and is looked up before anything else. Refusals use up no number:
        429 `cooldown`, 409 `counter_disabled`, 409 `counter_behind`. An admin token has no cooldown.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - $ref: "../openapi.yaml#/components/parameters/IdempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/Issue" }
        "201": { $ref: "#/components/responses/Issue" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/counters/{key}/issues/{issue_id}:
    get:
      tags: [serials]
      summary: Look an issue up by its id
      security: []
      parameters:
        - $ref: "#/components/parameters/CounterKey"
        - { name: issue_id, in: path, required: true, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Issue" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/counters:
    get:
      tags: [serials]
      summary: The counters, in the order of their keys
      parameters:
        - $ref: "../openapi.yaml#/components/parameters/Cursor"
        - $ref: "../openapi.yaml#/components/parameters/Limit"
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
                  next: { $ref: "../openapi.yaml#/components/schemas/Next" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/counters/{key}:
    parameters:
      - $ref: "#/components/parameters/CounterKey"
    get:
      tags: [serials]
      summary: A counter with both of its sequences
      responses:
        "200": { $ref: "#/components/responses/CounterDetail" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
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
                prefix: { type: string, maxLength: 20 }
                cooldown_hours: { type: number, minimum: 0, maximum: 87600, description: 12 at first }
                mode: { $ref: "#/components/schemas/CounterMode" }
                enabled: { type: boolean }
                current:
                  type: integer
                  format: int64
                  minimum: 0
                  maximum: 999999999999999
                  description: Raises the live sequence. Lowering it is 409 `counter_lowered`.
      responses:
        "200": { $ref: "#/components/responses/CounterDetail" }
        "201": { $ref: "#/components/responses/CounterDetail" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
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
        "200":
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
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { $ref: "../openapi.yaml#/components/securitySchemes/bearer" }
    cookie: { $ref: "../openapi.yaml#/components/securitySchemes/cookie" }
  parameters:
    CounterKey:
      name: key
      in: path
      required: true
      description: Letter case does not matter
      schema: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$" }
  responses:
    Issue:
      description: The issue, with 201 the first time and the same body ever after
      content:
        application/json:
          schema:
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
    CounterDetail:
      description: The counter
      content:
        application/json:
          schema: { $ref: "#/components/schemas/CounterDetail" }
  schemas:
    CounterMode: { type: string, enum: [test, live] }
    Counter:
      type: object
      additionalProperties: false
      required: [counter_key, name, current, formatted, digits, prefix, cooldown_hours, mode, enabled]
      properties:
        counter_key: { type: string }
        name: { type: string }
        current: { type: integer, format: int64, description: The last number of the active mode }
        formatted: { type: string, example: TEST 000028 }
        digits: { type: integer }
        prefix: { type: string }
        cooldown_hours: { type: number }
        mode: { $ref: "#/components/schemas/CounterMode" }
        enabled: { type: boolean }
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
