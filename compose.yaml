# A network for a real community. Copy deploy/example.env to .env and fill it in; docs/operators/deploying.md has the steps.

x-chaperone: &chaperone
  build:
    context: .
    args:
      PACKAGE: ${PACKAGE:-.}
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    CHAPERONE_URL: https://${DOMAIN:?set it in .env}
    CHAPERONE_SECRET_KEY: ${CHAPERONE_SECRET_KEY:?set it in .env}
    CHAPERONE_TRUSTED_PROXIES: 172.29.80.2
    CHAPERONE_LOG_FORMAT: json
    DATABASE_URL: postgres://chaperone:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/chaperone
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data # one volume for every service: the web server stores files in it, and the worker deletes them
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  logging:
    driver: local

x-background: &background
  <<: *chaperone
  healthcheck:
    disable: true # the image's check is for the web server; `chaperone doctor` and the metrics watch these
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *chaperone
    command: [serve, --host, 0.0.0.0, --workers, "${WEB_WORKERS:-2}"]
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  worker:
    <<: *background
    command: [worker]

  beat:
    <<: *background
    command: [beat]

  postgres:
    image: pgvector/pgvector:pg17-trixie # postgres:17, with the extension that holds the search index
    restart: unless-stopped
    environment:
      POSTGRES_USER: chaperone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    command: [postgres, -c, max_connections=230, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, chaperone]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""] # Redis holds nothing that must survive a restart

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      SITE: ${DOMAIN}
      UPSTREAM: web:8000
    # IPv4 only: Docker would relay IPv6 from one address of its own, and those visitors would share its budgets.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443", "0.0.0.0:443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    networks:
      default:
        ipv4_address: 172.29.80.2
        aliases: ["${DOMAIN}"] # so that `chaperone doctor` reaches the public address from inside

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.80.0/24
          ip_range: 172.29.80.128/25 # keeps Caddy's address from going to another container

volumes:
  data:
  postgres:
  caddy:
