# See docs/deploying.md. The passwords have no defaults: put them in .env, beside this file.
name: kbpassess

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["home:/data"]
  environment:
    DATABASE_URL: postgres://kbpassess:${POSTGRES_PASSWORD:?Set it in .env}@postgres/kbpassess
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
    KBPASSESS_URL: ${KBPASSESS_URL:-}
    KBPASSESS_PROXIES: ${KBPASSESS_PROXIES:-}
    KBPASSESS_LOG_LEVEL: ${KBPASSESS_LOG_LEVEL:-info}
    KBPASSESS_OIDC_ISSUER: ${KBPASSESS_OIDC_ISSUER:-}
    KBPASSESS_OIDC_CLIENT_ID: ${KBPASSESS_OIDC_CLIENT_ID:-}
    KBPASSESS_OIDC_CLIENT_SECRET: ${KBPASSESS_OIDC_CLIENT_SECRET:-}
    KBPASSESS_OIDC_NAME: ${KBPASSESS_OIDC_NAME:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *app
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      start_period: 60s

  long-worker:
    <<: *app
    command: [kbpassess, worker, --lane, long]
    deploy: {replicas: 2}

  quick-worker:
    <<: *app
    command: [kbpassess, worker, --lane, quick]

  postgres:
    image: postgres:17
    restart: unless-stopped
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_USER: kbpassess
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kbpassess]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # Nothing is saved: jobs are rows in the database, and a lost message is sent again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  home:
  postgres:
