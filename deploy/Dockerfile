# From the top of the checkout:
#   docker build -f deploy/Dockerfile --build-arg VERSION=v1.2.3 -t clienterrors .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /clienterrors ./cmd/clienterrors

# The image holds no PostgreSQL and writes no file: set CLIENTERRORS_DATABASE_URL
# and a way to sign in.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /clienterrors /usr/local/bin/clienterrors
ENV PATH=/usr/local/bin CLIENTERRORS_LISTEN=:8080 CLIENTERRORS_OPS_LISTEN=:8081
USER 65532:65532
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m CMD ["clienterrors", "probe"]
ENTRYPOINT ["clienterrors"]
CMD ["serve"]
