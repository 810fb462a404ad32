# Untested: this file has never been run. docs/deploy.md says what goes in .env.
services:
  agent:
    build: .
    env_file: .env
    environment:
      PAGEHAND_DATABASE: postgres://pagehand:${POSTGRES_PASSWORD:?Set it in .env}@database/pagehand
      # A proxy on the host arrives from Docker's gateway, in one of these ranges.
      PAGEHAND_TRUST_PROXY: 172.16.0.0/12,192.168.0.0/16
    ports:
      - 127.0.0.1:8787:8787
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 15s
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: pagehand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pagehand]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
