# docs/deploying.md explains this file. Its values come from .env, beside it.
name: setherion

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

services:
  setherion:
    <<: *service
    build: ..
    env_file: .env
    environment:
      SETHERION_URL: https://${DOMAIN:?set DOMAIN in deploy/.env}
      SETHERION_APPS_URL: https://*.${APPS_DOMAIN:?set APPS_DOMAIN in deploy/.env}
      SETHERION_DATABASE_URL: postgres://setherion:${POSTGRES_PASSWORD}@postgres/setherion
      SETHERION_SECRET: ${SETHERION_SECRET:?set SETHERION_SECRET in deploy/.env}
      SETHERION_PROXIES: 1
      SETHERION_LOG: ${SETHERION_LOG:-requests}
    volumes:
      - data:/data
    networks: [front, database]
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      - seccomp=./seccomp.json
    stop_grace_period: 30s

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: setherion
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, since the image's first start runs a server on its socket alone for a moment.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=setherion]
      interval: 5s
      start_period: 60s

  caddy:
    <<: *service
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      APPS_DOMAIN: ${APPS_DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/etc/caddy/certificates:ro
      - caddy:/data
    networks: [front]

networks:
  front:
  database:
    internal: true

volumes:
  data:
  postgres:
  caddy:
