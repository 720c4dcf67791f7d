# Two instances on Postgres and Redis, behind nginx at http://127.0.0.1:2026.
# Put HANSANG_API_KEY and DATABASE_PASSWORD in .env, then: docker compose up --build -d
name: hansang

x-instance: &instance
  build:
    context: .
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    HANSANG_API_KEY: ${HANSANG_API_KEY:?set it in .env; hansang new-key makes one}
    HANSANG_HOME: /hansang/data
    HANSANG_HOME_IS_SHARED: "true"
    # Docker's own networks, where nginx is and where your TLS proxy comes from.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}
    DATABASE_URL: postgresql://hansang:${DATABASE_PASSWORD}@postgres/hansang
    REDIS_URL: redis://:${DATABASE_PASSWORD}@redis
  # A new volume starts as a copy of the image's folder, with its owner.
  volumes: ["documents:/hansang/data"]
  # Aegra gives running turns 30 s to finish.
  stop_grace_period: 40s
  restart: unless-stopped

services:
  a:
    <<: *instance
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  b:
    <<: *instance
    depends_on:
      # The first instance creates the tables.
      a: { condition: service_healthy }

  proxy:
    image: nginx:stable-alpine
    # Only this machine can connect. Put your TLS proxy in front of it.
    ports: ["127.0.0.1:2026:2026"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      # nginx looks the instances' addresses up when it starts.
      a: { condition: service_healthy, restart: true }
      b: { condition: service_healthy, restart: true }
    restart: unless-stopped

  postgres:
    image: postgres:18
    command: ["-N", "200"]
    environment:
      POSTGRES_USER: hansang
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env; hansang new-key makes one}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "hansang"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    # With its append-only file, a restart keeps the queue and the guests' counts.
    command: ["redis-server", "--appendonly", "yes", "--requirepass", "${DATABASE_PASSWORD}"]
    volumes: ["redis:/data"]
    restart: unless-stopped

volumes:
  documents:
  postgres:
  redis:
