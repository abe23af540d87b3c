# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /wptally ./cmd/wptally && mkdir /state

FROM scratch
# The certificates are for WeChat's login.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /wptally /wptally
COPY --from=build --chown=65532:65532 /state /var/lib/wptally
USER 65532:65532
ENV WPTALLY_LISTEN=0.0.0.0:8787 WPTALLY_STATE_DIR=/var/lib/wptally
VOLUME /var/lib/wptally
EXPOSE 8787
HEALTHCHECK CMD ["/wptally", "healthcheck"]
ENTRYPOINT ["/wptally"]
CMD ["serve"]
