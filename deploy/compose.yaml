# The service with PostgreSQL, Prometheus and Grafana. docs/deploy.md shows how to
# make .env, which holds the secrets and any other CLIENTERRORS_ setting.
name: clienterrors

services:
  clienterrors:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: clienterrors
    pull_policy: build
    env_file: .env
    environment:
      CLIENTERRORS_DATABASE_URL: postgres://clienterrors@postgres/clienterrors?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      GRAFANA_PASSWORD: "" # in .env, and none of this container's business
      GOMEMLIMIT: 800MiB
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      postgres: { condition: service_healthy }
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    # terse keeps the values of a refused row out of the log.
    command: [postgres, -c, max_wal_size=2GB, -c, jit=off, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: clienterrors
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=clienterrors]
      interval: 2s
      retries: 60
    shm_size: 256m
    stop_grace_period: 1m
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/clienterrors.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/clienterrors.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/clienterrors.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/clienterrors.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  postgres:
  prometheus:
  grafana:
