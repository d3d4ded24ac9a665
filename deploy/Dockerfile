# From the repository's root: docker build -f deploy/Dockerfile -t hs2d .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /hs2d ./cmd/hs2d

FROM debian:bookworm-slim
RUN useradd --uid 10000 --user-group --home-dir /var/lib/hs2d hs2d \
 && install -d -o hs2d -g hs2d /var/lib/hs2d
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /hs2d /usr/local/bin/hs2d
USER 10000:10000
ENV HS2D_DATA_DIR=/var/lib/hs2d
VOLUME /var/lib/hs2d
EXPOSE 10000
ENTRYPOINT ["hs2d"]
# This refuses to start until authentication is set, or --allow-unauthenticated is added.
CMD ["serve", "--bind", "0.0.0.0"]
