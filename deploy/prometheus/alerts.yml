# Each alert has an entry in docs/runbook.md, and cases in alerts_test.yml.

groups:
  - name: tessera-players
    rules:
      - alert: TesseraPlayersHeldUp
        expr: sum by (id, reason, shard) (tessera_gateway_held_up_players) > 0
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "Players at {{ $labels.id }} cannot play: {{ $labels.reason }}{{ with $labels.shard }}, {{ . }}{{ end }}"
          runbook: docs/runbook.md#tesseraplayersheldup

      - alert: TesseraPlayersWereHeldUp
        expr: |
          sum by (id, reason, shard) (
            increase(tessera_gateway_held_up_seconds_total{reason=~"link|shard_paused|no_shard|redis"}[5m]) > 0
            or (tessera_gateway_held_up_seconds_total{reason=~"link|shard_paused|no_shard|redis"} > 0
              unless tessera_gateway_held_up_seconds_total offset 5m and on (id) up offset 5m)
          )
        labels: {severity: warning}
        annotations:
          summary: "Players at {{ $labels.id }} have lately had to wait: {{ $labels.reason }}{{ with $labels.shard }}, {{ . }}{{ end }}"
          runbook: docs/runbook.md#tesseraplayerswereheldup

      - alert: TesseraShardUnreachable
        expr: min by (gateway, shard) (tessera_probe_up) == 0
        for: 10s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.gateway }} gets no command confirmed by {{ $labels.shard }}"
          runbook: docs/runbook.md#tesserashardunreachable

      - alert: TesseraGatewayUnreachable
        expr: min by (gateway) (tessera_probe_gateway_up) == 0
        for: 10s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.gateway }} answers no probe"
          runbook: docs/runbook.md#tesseragatewayunreachable

      - alert: TesseraGatewayCutOff
        expr: max by (id) (tessera_gateway_store_up) == 0
        for: 10s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.id }} has no Redis, so nobody can log in there"
          runbook: docs/runbook.md#tesseragatewaycutoff

      - alert: TesseraAddressUnreachable
        expr: min by (url, gateway) (tessera_probe_address_up) == 0
        for: 10s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.url }} does not lead to {{ or $labels.gateway `any gateway` }}"
          runbook: docs/runbook.md#tesseraaddressunreachable

  # 99.9% of the time nobody is held up, and 99% of probes take at most 250 ms, over 30 days. Each threshold is a
  # multiple of the share that may fail. The long window shows that it matters, and the short that it goes on.
  - name: tessera-objectives
    rules:
      - alert: TesseraAvailabilityFastBurn
        expr: |
          (rate(tessera_health_unavailable_seconds_total[1h]) > 14.4 * 0.001
            and rate(tessera_health_unavailable_seconds_total[5m]) > 14.4 * 0.001)
          or (rate(tessera_health_unavailable_seconds_total[6h]) > 6 * 0.001
            and rate(tessera_health_unavailable_seconds_total[30m]) > 6 * 0.001)
        labels: {severity: critical}
        annotations:
          summary: "At this rate of hold-ups, the month's allowance lasts under 5 days"
          runbook: docs/runbook.md#tesseraavailabilityfastburn

      - alert: TesseraAvailabilitySlowBurn
        expr: |
          rate(tessera_health_unavailable_seconds_total[3d]) > 0.001
          and rate(tessera_health_unavailable_seconds_total[6h]) > 0.001
        labels: {severity: warning}
        annotations:
          summary: "At this rate of hold-ups, the month will miss its objective"
          runbook: docs/runbook.md#tesseraavailabilityslowburn

      - alert: TesseraLatencyFastBurn
        expr: |
          (1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[1h])) / sum(rate(tessera_probe_seconds_count[1h])) > 14.4 * 0.01
            and 1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[5m])) / sum(rate(tessera_probe_seconds_count[5m])) > 14.4 * 0.01)
          or (1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[6h])) / sum(rate(tessera_probe_seconds_count[6h])) > 6 * 0.01
            and 1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[30m])) / sum(rate(tessera_probe_seconds_count[30m])) > 6 * 0.01)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "At this rate of slow commands, the month's allowance lasts under 5 days"
          runbook: docs/runbook.md#tesseralatencyfastburn

      - alert: TesseraLatencySlowBurn
        expr: |
          1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[3d])) / sum(rate(tessera_probe_seconds_count[3d])) > 0.01
          and 1 - sum(rate(tessera_probe_seconds_bucket{le="0.25"}[6h])) / sum(rate(tessera_probe_seconds_count[6h])) > 0.01
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "At this rate of slow commands, the month will miss its objective"
          runbook: docs/runbook.md#tesseralatencyslowburn

  - name: tessera-processes
    rules:
      - alert: TesseraProcessDown
        expr: up{job="tessera"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.id }} does not answer"
          runbook: docs/runbook.md#tesseraprocessdown

      - alert: TesseraRoleMissing
        expr: |
          absent(up{job="tessera", role="gateway"})
          or absent(up{job="tessera", role="shard", game="greed"})
          or absent(up{job="tessera", role="ops"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus knows of no {{ $labels.role }}"
          runbook: docs/runbook.md#tesserarolemissing

      - alert: TesseraCrashed
        expr: max by (id) (label_replace(tessera_process_recent_crashes, "id", "$1", "process", "(.*)")) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} has died, and been started again"
          runbook: docs/runbook.md#tesseracrashed

      - alert: TesseraRestarting
        expr: |
          max by (id) (
            label_replace(tessera_process_recent_crashes, "id", "$1", "process", "(.*)")
            or changes(process_start_time_seconds{job="tessera"}[15m])
          ) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} keeps restarting"
          runbook: docs/runbook.md#tesserarestarting

      - alert: TesseraRuleFailing
        expr: |
          increase(tessera_shard_rule_failures_total[10m]) > 0
          or (tessera_shard_rule_failures_total > 0 unless tessera_shard_rule_failures_total offset 10m)
          or increase(tessera_gateway_errors_total{code="server_fault"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} has met a bug, and gone on without what met it"
          runbook: docs/runbook.md#tesserarulefailing

      - alert: TesseraCrashCulprit
        expr: max by (game) (tessera_shard_crash_culprits) > 0
        labels: {severity: critical}
        annotations:
          summary: "Something has crashed or hung a shard of {{ $labels.game }}, and is suspended"
          runbook: docs/runbook.md#tesseracrashculprit

      - alert: TesseraFailover
        expr: |
          sum by (game) (increase(tessera_shard_revoked_total[10m])) > 0
          or sum by (game) (increase(tessera_shard_incarnations_total[10m]) and tessera_shard_incarnations_total > 1) > 0
        labels: {severity: warning}
        annotations:
          summary: "A shard of {{ $labels.game }} lost its zones to its peers"
          runbook: docs/runbook.md#tesserafailover

  - name: tessera-world
    rules:
      - alert: TesseraWorldPaused
        expr: tessera_shard_paused == 1
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.id }} cannot save, and its players are waiting"
          runbook: docs/runbook.md#tesseraworldpaused

      - alert: TesseraOwnerlessZones
        expr: tessera_world_ownerless_zones > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No shard is taking zones of {{ $labels.game }} that want an owner"
          runbook: docs/runbook.md#tesseraownerlesszones

      - alert: TesseraLateTicks
        expr: rate(tessera_gateway_late_ticks_total[2m]) / rate(tessera_gateway_tick_seconds_count[2m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of ticks leave {{ $labels.id }} late"
          runbook: docs/runbook.md#tesseralateticks

      - alert: TesseraSlowCommits
        expr: histogram_quantile(0.99, rate(tessera_shard_commit_seconds_bucket[2m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the commits of {{ $labels.id }} take more than 50 ms"
          runbook: docs/runbook.md#tesseraslowcommits

      - alert: TesseraJournalGrowing
        expr: tessera_world_longest_journal_entries > 3000
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A zone of {{ $labels.game }} is not being checkpointed"
          runbook: docs/runbook.md#tesserajournalgrowing

      - alert: TesseraInboxBacklog
        expr: tessera_world_inbox_messages > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Messages are piling up in the inboxes of {{ $labels.game }}"
          runbook: docs/runbook.md#tesserainboxbacklog

      - alert: TesseraRecordsSetAside
        expr: tessera_world_set_aside_records > 0
        labels: {severity: warning}
        annotations:
          summary: "Some records of {{ $labels.game }} could not be read"
          runbook: docs/runbook.md#tesserarecordssetaside

      - alert: TesseraBackupStale
        expr: |
          time() - (tessera_world_last_backup_timestamp_seconds > 0) > 26 * 3600
          or (tessera_world_last_backup_timestamp_seconds == 0 and tessera_world_last_backup_timestamp_seconds offset 26h)
        labels: {severity: warning}
        annotations:
          summary: "The world has had no sound backup for over a day"
          runbook: docs/runbook.md#tesserabackupstale

  - name: tessera-redis
    rules:
      - alert: TesseraRedisDown
        expr: tessera_redis_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Redis does not answer"
          runbook: docs/runbook.md#tesseraredisdown

      - alert: TesseraRedisRefused
        expr: max by (reason) (tessera_store_refused) == 1
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "The servers will not use their Redis: {{ $labels.reason }}"
          runbook: docs/runbook.md#tesseraredisrefused

      - alert: TesseraKeysDamaged
        expr: sum(increase(tessera_store_damage_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A server has met a damaged key in Redis"
          runbook: docs/runbook.md#tesserakeysdamaged

      - alert: TesseraRedisNearLimit
        expr: tessera_redis_memory_used_bytes / (tessera_redis_memory_limit_bytes > 0) > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Redis uses over 80% of its maxmemory"
          runbook: docs/runbook.md#tesseraredisnearlimit

      - alert: TesseraRedisOutgrowingHost
        expr: |
          tessera_redis_memory_used_bytes / (tessera_redis_host_memory_bytes > 0) > 0.5
          and tessera_redis_memory_limit_bytes == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Redis has no maxmemory, and uses over half of its machine's memory"
          runbook: docs/runbook.md#tesseraredisoutgrowinghost

  - name: tessera-gateways
    rules:
      - alert: TesseraGatewayNearlyFull
        expr: tessera_gateway_connections / tessera_gateway_max_connections > 0.9
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} holds over 90% of the connections that it may"
          runbook: docs/runbook.md#tesseragatewaynearlyfull

      - alert: TesseraLoginQueue
        expr: tessera_gateway_login_queue > 100
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Over 100 clients are waiting to log in at {{ $labels.id }}"
          runbook: docs/runbook.md#tesseraloginqueue

      - alert: TesseraRefusalSurge
        expr: sum by (code) (rate(tessera_gateway_errors_total{code!~"stopping|replaced|superseded|door_closed"}[2m])) > 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Gateways close over 5 connections a second with {{ $labels.code }}"
          runbook: docs/runbook.md#tesserarefusalsurge

      # Any client can move the counters of these two, so neither should page.
      - alert: TesseraAddressLimited
        expr: sum by (limit) (increase(tessera_gateway_address_refusals_total[10m])) > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Gateways keep refusing an address for its {{ $labels.limit }}"
          runbook: docs/runbook.md#tesseraaddresslimited

      - alert: TesseraProxyMisconfigured
        expr: |
          sum(increase(tessera_gateway_proxy_problems_total[10m]))
          + sum(increase(tessera_gateway_refused_sockets_total[10m])) > 20
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A proxy seems to be undeclared, or set up wrongly"
          runbook: docs/runbook.md#tesseraproxymisconfigured
