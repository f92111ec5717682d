# Fray on Postgres. Put POSTGRES_PASSWORD and FRAY_KEY in .env first: see docs/operations.md.
services:
  fray:
    build: .
    restart: unless-stopped
    environment:
      DATABASE_URL: postgres://fray@postgres/fray
      # Apart from the URL, so that any character may be in it.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      FRAY_KEY: ${FRAY_KEY:?set FRAY_KEY in .env}
      # With no value here, each comes from .env or the shell, or else stays unset.
      FRAY_CORS_ORIGINS:
      FRAY_LOG:
      FRAY_LOG_FORMAT:
      FRAY_MAX_BODY_BYTES:
      FRAY_MAX_IMPORT_BYTES:
      FRAY_MAX_JSON_DEPTH:
      FRAY_MAX_COMBATANTS:
      FRAY_MAX_MAP_SIDE:
      FRAY_MAX_NAME_LENGTH:
      FRAY_MAX_METADATA_BYTES:
      FRAY_MAX_DICE:
      FRAY_MAX_AUTOMATIC_STEPS:
      FRAY_MAX_EFFORT:
      FRAY_MAX_ENCOUNTER_BYTES:
      FRAY_MAX_ENTRIES:
      FRAY_MAX_TOKENS:
      FRAY_MAX_CAMPAIGN_CHARACTERS:
      FRAY_MAX_CAMPAIGN_ENCOUNTERS:
      FRAY_MAX_CAMPAIGN_BYTES:
      FRAY_MAX_CAMPAIGN_MEMBERS:
      FRAY_MAX_CAMPAIGN_WEBHOOKS:
      FRAY_WEBHOOK_HOSTS:
      FRAY_WEBHOOK_TIMEOUT:
      FRAY_TOKEN_RATE:
      FRAY_TOKEN_BURST:
      FRAY_TOKEN_STREAMS:
      FRAY_MAX_SIMULATION_RUNS:
      FRAY_SIMULATION_TIME:
      FRAY_MAX_CONNECTIONS:
      FRAY_MAX_STREAMS:
      FRAY_CACHE_ENCOUNTERS:
      FRAY_CACHE_BYTES:
      FRAY_CACHE_IDLE:
      FRAY_WRITE_QUEUE:
      FRAY_SIMULATION_THREADS:
      FRAY_DATABASE_CONNECTIONS:
      FRAY_DATABASE_TIMEOUT:
      FRAY_BODY_TIMEOUT:
      FRAY_IDLE_TIMEOUT:
      FRAY_KEEP_ALIVE:
      FRAY_RETRY_WINDOW:
    ports:
      - ${FRAY_PUBLISH:-127.0.0.1:8080}:8080
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, fray, ready]
      interval: 10s
      timeout: 6s
      start_period: 15s
    stop_grace_period: 15s
    read_only: true
    cap_drop: [ALL]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: fray
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, fray]
      interval: 5s
      timeout: 3s
      retries: 12

volumes:
  postgres:
