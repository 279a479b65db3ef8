# docker compose -f docker/compose.yaml up --build
#
# A load balancer on http://localhost:8080, two instances and Valkey. Settings without a value here are taken
# from the shell. Set FXD_TOKEN before you publish the port beyond loopback.

name: fxd

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  balancer:
    <<: *confined
    image: haproxy:2.6
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on:
      fxd: { condition: service_healthy }

  fxd:
    <<: *confined
    build: { context: .., dockerfile: docker/Dockerfile }
    deploy: { replicas: 2 }
    environment:
      FXD_STORE: redis://valkey:6379
      FXD_STORE_SIZE: ${FXD_STORE_SIZE:-1GiB}
      FXD_WORKERS:
      FXD_TOKEN:
      FXD_SIGNING_KEYS:
      FXD_ALLOWED_SOURCES:
      FXD_ALLOWED_WEBHOOKS:
      FXD_WEBHOOK_SECRET:
    networks: [default, store]
    stop_grace_period: 40s # above FXD_TIMEOUT
    depends_on:
      valkey: { condition: service_healthy }

  valkey:
    <<: *confined
    image: valkey/valkey:9
    user: valkey
    # A job is on disk before it is accepted only with both of the append settings.
    command: [valkey-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    volumes: ["jobs:/data"]
    networks: [store]
    healthcheck:
      test: [CMD, valkey-cli, -e, ping]
      interval: 2s
      start_period: 60s

networks:
  store: { internal: true }

volumes:
  jobs:
