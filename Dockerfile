FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --bin fray && cp target/release/fray /fray

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 fray && install -d -o fray -m 0700 /data
COPY --from=build /fray /usr/local/bin/fray
USER 10001
ENV FRAY_LISTEN=0.0.0.0:8080 FRAY_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=15s CMD ["fray", "ready"]
ENTRYPOINT ["fray"]
