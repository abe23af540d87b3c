openapi: 3.0.3
info:
  title: wptally views and likes
  version: "1"
security:
  - bearer: []
paths:
  /v1/posts/{id}/views:
    post:
      tags: [stats]
      summary: Count a view, and get the numbers
      description: Repeats within the window, bots, prefetches, staff, the post's author and excluded addresses are not counted.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/ID" }
      responses:
        "200": { $ref: "#/components/responses/PostViewed" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/posts/{id}/reaction:
    put:
      tags: [stats]
      summary: Set the visitor's reaction
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/ID" }
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [reaction], properties: { reaction: { type: string, enum: [like, dislike] } } }
      responses:
        "200": { $ref: "#/components/responses/PostSeen" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
    delete:
      tags: [stats]
      summary: Clear it
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/ID" }
      responses:
        "200": { $ref: "#/components/responses/PostSeen" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/stats:
    get:
      tags: [stats]
      summary: The totals of several posts, at most a second old. It counts nothing.
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/Posts" }
      responses:
        "200": { $ref: "#/components/responses/PostTotalsList" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/top:
    get:
      tags: [stats]
      summary: The posts with the most views or likes, at most a second old
      security: [{}, { bearer: [] }, { cookie: [] }]
      parameters:
        - { name: by, in: query, schema: { type: string, enum: [views, likes], default: views } }
        - { $ref: "../openapi.yaml#/components/parameters/Period" }
        - { $ref: "../openapi.yaml#/components/parameters/Limit" }
        - { name: category, in: query, description: "A category's id, which includes those below it", schema: { type: integer } }
      responses:
        "200": { $ref: "#/components/responses/TopPosts" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/posts/{id}/views:
    put:
      tags: [stats]
      summary: Set a post's view count. Its history stays as it is.
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/ID" }
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [views], properties: { views: { $ref: "#/components/schemas/Count" } } }
      responses:
        "200": { $ref: "#/components/responses/PostTotals" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/posts/{id}/history:
    get:
      tags: [stats]
      summary: A post's views and reactions by day
      parameters:
        - { $ref: "../openapi.yaml#/components/parameters/ID" }
        - { $ref: "#/components/parameters/HistoryFrom" }
        - { $ref: "#/components/parameters/HistoryTo" }
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/stats/history:
    get:
      tags: [stats]
      summary: The whole site's views and reactions by day
      parameters:
        - { $ref: "#/components/parameters/HistoryFrom" }
        - { $ref: "#/components/parameters/HistoryTo" }
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
  /v1/admin/stats/settings:
    get:
      tags: [stats]
      summary: What counts as a view
      responses:
        "200": { $ref: "#/components/responses/StatsSettings" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
    put:
      tags: [stats]
      summary: Change it. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/StatsSettings" }
      responses:
        "200": { $ref: "#/components/responses/StatsSettings" }
        default: { $ref: "../openapi.yaml#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { $ref: "../openapi.yaml#/components/securitySchemes/bearer" }
    cookie: { $ref: "../openapi.yaml#/components/securitySchemes/cookie" }
  parameters:
    HistoryFrom: { name: from, in: query, description: "By default 29 days before to, and at most 730", schema: { type: string, format: date } }
    HistoryTo: { name: to, in: query, description: "Included, and by default the site's today", schema: { type: string, format: date } }
  responses:
    PostViewed:
      description: The numbers after the view
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [post_id, views, likes, dislikes, my_reaction, counted]
            properties:
              post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
              views: { $ref: "#/components/schemas/Count" }
              likes: { $ref: "#/components/schemas/Count" }
              dislikes: { $ref: "#/components/schemas/Count" }
              my_reaction: { $ref: "#/components/schemas/MyReaction" }
              counted: { type: boolean }
    PostSeen:
      description: The numbers after the change
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [post_id, views, likes, dislikes, my_reaction]
            properties:
              post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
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
  schemas:
    Count: { type: integer, format: int64, minimum: 0 }
    MyReaction: { type: string, nullable: true, enum: [like, dislike, null] }
    PostTotals:
      type: object
      additionalProperties: false
      required: [post_id, views, likes, dislikes]
      properties:
        post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
        views: { $ref: "#/components/schemas/Count" }
        likes: { $ref: "#/components/schemas/Count" }
        dislikes: { $ref: "#/components/schemas/Count" }
    TopPost:
      type: object
      additionalProperties: false
      required: [post_id, title, count]
      properties:
        post_id: { $ref: "../openapi.yaml#/components/schemas/ID" }
        title: { type: string, description: Plain text }
        count: { $ref: "#/components/schemas/Count" }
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
        bot_words: { type: array, maxItems: 100, items: { type: string }, description: "A User-Agent that contains one is not counted" }
        excluded_addresses: { type: array, maxItems: 100, items: { type: string }, description: "Addresses and CIDR networks that are not counted" }
