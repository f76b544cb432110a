# The scaled set-up. docs/operations.md says how to start it, and how far it has been tested.
name: remembrancer

x-remembrancer: &remembrancer
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  env_file: [.env]
  environment:
    DATABASE_URL: postgres://remembrancer:${POSTGRES_PASSWORD:?Set it in .env}@postgres/remembrancer
    REDIS_URL: redis://redis:6379/0
    REMEMBRANCER_TRUSTED_PROXIES: 172.29.0.200
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *remembrancer
    command: [web, --host, 0.0.0.0]
    deploy: {replicas: 2}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  worker:
    <<: *remembrancer
    command: [worker]

  scheduler:
    <<: *remembrancer
    command: [scheduler]

  # Gets the certificate for REMEMBRANCER_URL, and shares requests among the web processes.
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    configs: [{source: proxy, target: /etc/caddy/Caddyfile}]
    networks:
      default: {ipv4_address: 172.29.0.200}

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, wal_recycle=off]  # so that old log files, with erased rows in them, are removed
    environment:
      POSTGRES_USER: remembrancer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, remembrancer]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]  # nothing in it needs to last

configs:
  proxy:
    content: |
      {
        # An error's entry would name the request's URL, and a search's words are in that.
        log {
          exclude http.log.error http.handlers.reverse_proxy
        }
      }
      ${REMEMBRANCER_URL:?Set it in .env} {
        reverse_proxy {
          dynamic a web 8000
          lb_try_duration 5s
          transport http {
            keepalive 3s
          }
        }
      }

networks:
  default:
    ipam:
      config: [{subnet: 172.29.0.0/24}]

volumes:
  certificates:
  data:
  postgres:
