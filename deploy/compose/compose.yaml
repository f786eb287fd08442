# A world on one machine, with its monitoring. docs/operations.md says how to start and upgrade it.
name: tessera

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

# Any key of docs/settings.md can go here. Those in .env do not reach the containers.
x-settings: &settings
  TESSERA_REDIS: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
  TESSERA_LOG_FORMAT: json
  TESSERA_TLS_CERT: /etc/tessera/tls/fullchain.pem
  TESSERA_TLS_KEY: /etc/tessera/tls/privkey.pem

  # What players connect to, for ops to probe. It trusts a trial certificate only with the second line.
  # TESSERA_PUBLIC_URLS: tls://play.example:7777, wss://play.example:7778/ws
  # SSL_CERT_FILE: /etc/tessera/tls/fullchain.pem

  # Leave these, which the health checks rely on. Players' ports are the first of each pair in a gateway's `ports`.
  # On 0.0.0.0, a process tells the others its host name, which is its service's name here.
  TESSERA_HOST: 0.0.0.0
  TESSERA_PORT: "7777"
  TESSERA_LINK_HOST: 0.0.0.0
  TESSERA_LINK_PORT: "7779"
  TESSERA_METRICS_HOST: 0.0.0.0
  TESSERA_METRICS_PORT: "7780"
  TESSERA_OPS_HOST: 0.0.0.0
  TESSERA_OPS_PORT: "7780"

x-tessera: &tessera
  <<: *confined
  image: tessera:${IMAGE_TAG:-0.1.0}
  pull_policy: never
  init: true
  environment: *settings
  depends_on:
    redis:
      condition: service_healthy

x-server: &server
  <<: *tessera
  stop_grace_period: 30s
  ulimits:
    nofile: 65536
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:7780/readyz')"]
    interval: 10s
    timeout: 5s
    start_period: 30s

# The folder and not its files, so that a renewed certificate shows.
x-tls: &tls
  type: bind
  source: ./secrets/tls
  target: /etc/tessera/tls
  read_only: true
  bind: {create_host_path: false}

services:
  redis:
    <<: *confined
    image: redis:7.4-bookworm
    user: redis
    command: >-
      redis-server --bind 0.0.0.0 --port 6379 --dir /data --requirepass ${REDIS_PASSWORD:?set it in .env}
      --appendonly yes --appendfsync always --no-appendfsync-on-rewrite no --save ""
      --maxmemory ${REDIS_MEMORY:-2gb} --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["world:/data"]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 2s
      start_period: 5m

  # Each process is a service of its own, so that they can be replaced one at a time.
  shard-1:
    <<: *server
    hostname: shard-1
    command: shard --id shard-1
  shard-2:
    <<: *server
    hostname: shard-2
    command: shard --id shard-2
  isles-1:
    <<: *server
    hostname: isles-1
    command: shard --game isles --id isles-1
  gateway-1:
    <<: *server
    hostname: gateway-1
    command: gateway --id gateway-1
    volumes: [*tls]
    ports: ["7777:7777", "7778:7778"]
  gateway-2:
    <<: *server
    hostname: gateway-2
    command: gateway --id gateway-2
    volumes: [*tls]
    ports: ["7787:7777", "7788:7778"]
  ops:
    <<: *server
    hostname: ops
    command: ops
    volumes: [*tls]
    ports: ["127.0.0.1:7780:7780"]

  # Once, before the first start: docker compose run --rm init
  # Run at each start, it would hide a Redis that has lost its data.
  init:
    <<: *tessera
    profiles: [tools]
    restart: "no"
    command: init

  # docker compose run --rm backup
  backup:
    <<: *tessera
    profiles: [tools]
    restart: "no"
    command: backup /backups
    volumes: ["backups:/backups", /tmp]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/world.json
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports: ["127.0.0.1:3000:3000"]

volumes:
  world:
  backups:
  metrics:
  grafana:
