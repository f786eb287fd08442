# promtool test rules deploy/prometheus/alerts_test.yml
#
# Each alert is quiet at first, and later fires for the sick series alone.

rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: players who wait, but not for a moment
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_held_up_players{id="gateway-1", reason="link", shard="shard-2"}', values: 0x5 9x15}
      - {series: 'tessera_gateway_held_up_players{id="gateway-2", reason="queue"}', values: 0x9 5 0x10}
    alert_rule_test:
      - {alertname: TesseraPlayersHeldUp, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraPlayersHeldUp
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, id: gateway-1, reason: link, shard: shard-2}
            exp_annotations:
              summary: "Players at gateway-1 cannot play: link, shard-2"
              runbook: docs/runbook.md#tesseraplayersheldup

  - name: a short wait for a shard, in a series that is new, but not a queue
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_held_up_seconds_total{id="gateway-1", reason="link", shard="shard-2"}', values: _x8 30x12}
      - {series: 'tessera_gateway_held_up_seconds_total{id="gateway-1", reason="queue"}', values: 0+9x20}
      - {series: 'up{id="gateway-1"}', values: 1x20}
    alert_rule_test:
      - {alertname: TesseraPlayersWereHeldUp, eval_time: 4m, exp_alerts: []}
      - {alertname: TesseraPlayersWereHeldUp, eval_time: 18m, exp_alerts: []}
      - alertname: TesseraPlayersWereHeldUp
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: gateway-1, reason: link, shard: shard-2}
            exp_annotations:
              summary: "Players at gateway-1 have lately had to wait: link, shard-2"
              runbook: docs/runbook.md#tesseraplayerswereheldup

  - name: one broken link
    interval: 1m
    input_series:
      - {series: 'tessera_probe_up{gateway="gateway-1", shard="shard-2"}', values: 1x5 0x15}
      - {series: 'tessera_probe_up{gateway="gateway-2", shard="shard-2"}', values: 1x9 0 1x10}
    alert_rule_test:
      - {alertname: TesseraShardUnreachable, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraShardUnreachable
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, gateway: gateway-1, shard: shard-2}
            exp_annotations:
              summary: "gateway-1 gets no command confirmed by shard-2"
              runbook: docs/runbook.md#tesserashardunreachable

  - name: a frozen gateway
    interval: 1m
    input_series:
      - {series: 'tessera_probe_gateway_up{gateway="gateway-1"}', values: 1x5 0x15}
      - {series: 'tessera_probe_gateway_up{gateway="gateway-2"}', values: 1x20}
    alert_rule_test:
      - {alertname: TesseraGatewayUnreachable, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraGatewayUnreachable
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, gateway: gateway-1}
            exp_annotations:
              summary: "gateway-1 answers no probe"
              runbook: docs/runbook.md#tesseragatewayunreachable

  - name: a gateway without Redis
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_store_up{id="gateway-1"}', values: 1x5 0x15}
      - {series: 'tessera_gateway_store_up{id="gateway-2"}', values: 1x20}
    alert_rule_test:
      - {alertname: TesseraGatewayCutOff, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraGatewayCutOff
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, id: gateway-1}
            exp_annotations:
              summary: "gateway-1 has no Redis, so nobody can log in there"
              runbook: docs/runbook.md#tesseragatewaycutoff

  - name: a dead balancer
    interval: 1m
    input_series:
      - {series: 'tessera_probe_address_up{url="tls://play:7777"}', values: 1x5 0x15}
      - {series: 'tessera_probe_address_up{url="wss://play:443"}', values: 1x20}
    alert_rule_test:
      - {alertname: TesseraAddressUnreachable, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraAddressUnreachable
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, url: "tls://play:7777"}
            exp_annotations:
              summary: "tls://play:7777 does not lead to any gateway"
              runbook: docs/runbook.md#tesseraaddressunreachable

  - name: minutes of hold-ups, but not one failover, and not once they are over
    interval: 1m
    input_series:
      - {series: 'tessera_health_unavailable_seconds_total', values: 0 0 5x3 35+30x2 95x30}
    alert_rule_test:
      - {alertname: TesseraAvailabilityFastBurn, eval_time: 4m, exp_alerts: []}
      - {alertname: TesseraAvailabilityFastBurn, eval_time: 20m, exp_alerts: []}
      - alertname: TesseraAvailabilityFastBurn
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "At this rate of hold-ups, the month's allowance lasts under 5 days"
              runbook: docs/runbook.md#tesseraavailabilityfastburn

  - name: a little every hour
    interval: 1h
    input_series:
      - {series: 'tessera_health_unavailable_seconds_total', values: 0+10x30}
    alert_rule_test:
      - {alertname: TesseraAvailabilitySlowBurn, eval_time: 20h, exp_alerts: []}
      - alertname: TesseraAvailabilitySlowBurn
        eval_time: 30h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "At this rate of hold-ups, the month will miss its objective"
              runbook: docs/runbook.md#tesseraavailabilityslowburn

  - name: most probes are slow
    interval: 1m
    input_series:
      - {series: 'tessera_probe_seconds_bucket{le="0.25"}', values: 0+100x5 510+10x14}
      - {series: 'tessera_probe_seconds_count', values: 0+100x20}
    alert_rule_test:
      - {alertname: TesseraLatencyFastBurn, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraLatencyFastBurn
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "At this rate of slow commands, the month's allowance lasts under 5 days"
              runbook: docs/runbook.md#tesseralatencyfastburn

  - name: a few probes are slow, for hours
    interval: 1h
    input_series:
      - {series: 'tessera_probe_seconds_bucket{le="0.25"}', values: 0+100x5 595+95x14}
      - {series: 'tessera_probe_seconds_count', values: 0+100x20}
    alert_rule_test:
      - {alertname: TesseraLatencySlowBurn, eval_time: 4h, exp_alerts: []}
      - alertname: TesseraLatencySlowBurn
        eval_time: 10h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "At this rate of slow commands, the month will miss its objective"
              runbook: docs/runbook.md#tesseralatencyslowburn

  - name: backups that have stopped
    interval: 1h
    input_series:
      - {series: 'tessera_world_last_backup_timestamp_seconds', values: 3600x30}
    alert_rule_test:
      - {alertname: TesseraBackupStale, eval_time: 26h, exp_alerts: []}
      - alertname: TesseraBackupStale
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The world has had no sound backup for over a day"
              runbook: docs/runbook.md#tesserabackupstale

  - name: backups that never began
    interval: 1h
    input_series:
      - {series: 'tessera_world_last_backup_timestamp_seconds', values: 0x30}
    alert_rule_test:
      - {alertname: TesseraBackupStale, eval_time: 20h, exp_alerts: []}
      - alertname: TesseraBackupStale
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The world has had no sound backup for over a day"
              runbook: docs/runbook.md#tesserabackupstale

  - name: a dead shard, but not one that is back within a scrape or two
    interval: 1m
    input_series:
      - {series: 'up{job="tessera", id="shard-1"}', values: 1x5 0x15}
      - {series: 'up{job="tessera", id="shard-2"}', values: 1x9 0 1x10}
      - {series: 'up{job="other", id="x"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraProcessDown, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraProcessDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: tessera, id: shard-1}
            exp_annotations:
              summary: shard-1 does not answer
              runbook: docs/runbook.md#tesseraprocessdown

  - name: the last gateway has gone
    interval: 1m
    input_series:
      - {series: 'up{job="tessera", role="gateway"}', values: 1x5 stale}
      - {series: 'up{job="tessera", role="shard", game="greed"}', values: 1x20}
      - {series: 'up{job="tessera", role="ops"}', values: 1x20}
    alert_rule_test:
      - {alertname: TesseraRoleMissing, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRoleMissing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: tessera, role: gateway}
            exp_annotations:
              summary: Prometheus knows of no gateway
              runbook: docs/runbook.md#tesserarolemissing

  - name: a restart after a crash
    interval: 1m
    input_series:
      - {series: 'tessera_process_recent_crashes{id="ops", process="shard-1"}', values: 0x5 1x15}
      - {series: 'tessera_process_recent_crashes{id="ops", process="shard-2"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraCrashed, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraCrashed
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: shard-1}
            exp_annotations:
              summary: "shard-1 has died, and been started again"
              runbook: docs/runbook.md#tesseracrashed

  - name: a crash loop, but not one upgrade
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="tessera", id="shard-1"}', values: 1x5 2 3 4x12}
      - {series: 'process_start_time_seconds{job="tessera", id="shard-2"}', values: 1x5 2x15}
    alert_rule_test:
      - {alertname: TesseraRestarting, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: shard-1}
            exp_annotations:
              summary: shard-1 keeps restarting
              runbook: docs/runbook.md#tesserarestarting

  - name: a crash loop too quick for scrapes to see
    interval: 1m
    input_series:
      - {series: 'tessera_process_recent_crashes{id="ops", process="shard-1"}', values: 1x5 7x15}
      - {series: 'process_start_time_seconds{job="tessera", id="shard-1"}', values: 1x5 2x15}
    alert_rule_test:
      - {alertname: TesseraRestarting, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: shard-1}
            exp_annotations:
              summary: "shard-1 keeps restarting"
              runbook: docs/runbook.md#tesserarestarting

  - name: one failure, also before the first scrape
    interval: 1m
    input_series:
      - {series: 'tessera_shard_rule_failures_total{id="shard-1"}', values: 0x5 1x20}
      - {series: 'tessera_shard_rule_failures_total{id="shard-2"}', values: _x6 1x19}
      - {series: 'tessera_shard_rule_failures_total{id="shard-3"}', values: 0x25}
      - {series: 'tessera_gateway_errors_total{id="gateway-1", code="server_fault"}', values: 0x5 1x20}
      - {series: 'tessera_gateway_errors_total{id="gateway-1", code="full"}', values: 0x5 1x20}
    alert_rule_test:
      - {alertname: TesseraRuleFailing, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRuleFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: shard-1}
            exp_annotations:
              summary: shard-1 has met a bug, and gone on without what met it
              runbook: docs/runbook.md#tesserarulefailing
          - exp_labels: {severity: warning, id: shard-2}
            exp_annotations:
              summary: shard-2 has met a bug, and gone on without what met it
              runbook: docs/runbook.md#tesserarulefailing
          - exp_labels: {severity: warning, id: gateway-1, code: server_fault}
            exp_annotations:
              summary: gateway-1 has met a bug, and gone on without what met it
              runbook: docs/runbook.md#tesserarulefailing
      - {alertname: TesseraRuleFailing, eval_time: 20m, exp_alerts: []}

  - name: a culprit that two shards have suspended
    interval: 1m
    input_series:
      - {series: 'tessera_shard_crash_culprits{game="greed", id="shard-1"}', values: 0x5 1x15}
      - {series: 'tessera_shard_crash_culprits{game="greed", id="shard-2"}', values: 0x5 1x15}
      - {series: 'tessera_shard_crash_culprits{game="isles", id="isles-1"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraCrashCulprit, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraCrashCulprit
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, game: greed}
            exp_annotations:
              summary: Something has crashed or hung a shard of greed, and is suspended
              runbook: docs/runbook.md#tesseracrashculprit

  - name: a revoked peer and a fenced shard, but not a first join
    interval: 1m
    input_series:
      - {series: 'tessera_shard_revoked_total{game="greed"}', values: 0x5 1x15}
      - {series: 'tessera_shard_incarnations_total{game="greed"}', values: 0 1x19}
      - {series: 'tessera_shard_revoked_total{game="isles"}', values: 0x20}
      - {series: 'tessera_shard_incarnations_total{game="isles"}', values: 0 1x4 2x15}
    alert_rule_test:
      - {alertname: TesseraFailover, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraFailover
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, game: greed}
            exp_annotations:
              summary: A shard of greed lost its zones to its peers
              runbook: docs/runbook.md#tesserafailover
          - exp_labels: {severity: warning, game: isles}
            exp_annotations:
              summary: A shard of isles lost its zones to its peers
              runbook: docs/runbook.md#tesserafailover

  - name: a pause that lasts
    interval: 1m
    input_series:
      - {series: 'tessera_shard_paused{id="shard-1"}', values: 0x5 1x15}
      - {series: 'tessera_shard_paused{id="shard-2"}', values: 0x9 1 0x10}
    alert_rule_test:
      - {alertname: TesseraWorldPaused, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraWorldPaused
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, id: shard-1}
            exp_annotations:
              summary: shard-1 cannot save, and its players are waiting
              runbook: docs/runbook.md#tesseraworldpaused

  - name: zones left without an owner, but not those about to get one
    interval: 1m
    input_series:
      - {series: 'tessera_world_ownerless_zones{game="greed"}', values: 0x5 4x15}
      - {series: 'tessera_world_ownerless_zones{game="isles"}', values: 0x8 1 1 0x10}
    alert_rule_test:
      - {alertname: TesseraOwnerlessZones, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraOwnerlessZones
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, game: greed}
            exp_annotations:
              summary: No shard is taking zones of greed that want an owner
              runbook: docs/runbook.md#tesseraownerlesszones

  - name: one tick in ten, but not one in a hundred
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_late_ticks_total{id="gateway-1"}', values: 0+60x20}
      - {series: 'tessera_gateway_tick_seconds_count{id="gateway-1"}', values: 0+600x20}
      - {series: 'tessera_gateway_late_ticks_total{id="gateway-2"}', values: 0+6x20}
      - {series: 'tessera_gateway_tick_seconds_count{id="gateway-2"}', values: 0+600x20}
    alert_rule_test:
      - {alertname: TesseraLateTicks, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraLateTicks
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: gateway-1}
            exp_annotations:
              summary: Over 5% of ticks leave gateway-1 late
              runbook: docs/runbook.md#tesseralateticks

  - name: one commit in twenty, but not one in 600
    interval: 1m
    input_series:
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-1", le="0.05"}', values: 0+570x20}
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-1", le="0.1"}', values: 0+600x20}
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-1", le="+Inf"}', values: 0+600x20}
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-2", le="0.05"}', values: 0+599x20}
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-2", le="0.1"}', values: 0+600x20}
      - {series: 'tessera_shard_commit_seconds_bucket{id="shard-2", le="+Inf"}', values: 0+600x20}
    alert_rule_test:
      - {alertname: TesseraSlowCommits, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraSlowCommits
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: shard-1}
            exp_annotations:
              summary: Over 1% of the commits of shard-1 take more than 50 ms
              runbook: docs/runbook.md#tesseraslowcommits

  - name: a journal that is never trimmed
    interval: 1m
    input_series:
      - {series: 'tessera_world_longest_journal_entries{game="greed"}', values: 130+600x20}
      - {series: 'tessera_world_longest_journal_entries{game="isles"}', values: 130x20}
    alert_rule_test:
      - {alertname: TesseraJournalGrowing, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraJournalGrowing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, game: greed}
            exp_annotations:
              summary: A zone of greed is not being checkpointed
              runbook: docs/runbook.md#tesserajournalgrowing

  - name: a backlog that lasts, but not a burst
    interval: 1m
    input_series:
      - {series: 'tessera_world_inbox_messages{game="greed"}', values: 0+500x20}
      - {series: 'tessera_world_inbox_messages{game="isles"}', values: 0x8 5000 2000 0x10}
    alert_rule_test:
      - {alertname: TesseraInboxBacklog, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraInboxBacklog
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, game: greed}
            exp_annotations:
              summary: Messages are piling up in the inboxes of greed
              runbook: docs/runbook.md#tesserainboxbacklog

  - name: a single record
    interval: 1m
    input_series:
      - {series: 'tessera_world_set_aside_records{game="greed"}', values: 0x5 1x15}
      - {series: 'tessera_world_set_aside_records{game="isles"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraRecordsSetAside, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRecordsSetAside
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, game: greed}
            exp_annotations:
              summary: Some records of greed could not be read
              runbook: docs/runbook.md#tesserarecordssetaside

  - name: an empty Redis
    interval: 1m
    input_series:
      - {series: 'tessera_store_refused{id="shard-1", reason="no_world"}', values: 0x5 1x15}
      - {series: 'tessera_store_refused{id="gateway-1", reason="no_world"}', values: 0x5 1x15}
      - {series: 'tessera_store_refused{id="shard-1", reason="not_durable"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraRedisRefused, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRedisRefused
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, reason: no_world}
            exp_annotations:
              summary: "The servers will not use their Redis: no_world"
              runbook: docs/runbook.md#tesseraredisrefused

  - name: a damaged key
    interval: 1m
    input_series:
      - {series: 'tessera_store_damage_total{id="shard-1"}', values: 0x5 1x15}
    alert_rule_test:
      - {alertname: TesseraKeysDamaged, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraKeysDamaged
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A server has met a damaged key in Redis
              runbook: docs/runbook.md#tesserakeysdamaged

  - name: an outage
    interval: 1m
    input_series:
      - {series: 'tessera_redis_up{id="ops"}', values: 1x5 0x15}
    alert_rule_test:
      - {alertname: TesseraRedisDown, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRedisDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, id: ops}
            exp_annotations:
              summary: Redis does not answer
              runbook: docs/runbook.md#tesseraredisdown

  - name: 85% of a limit, but not 70%, or no limit
    interval: 1m
    input_series:
      - {series: 'tessera_redis_memory_used_bytes{id="full"}', values: 85x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="full"}', values: 100x20}
      - {series: 'tessera_redis_memory_used_bytes{id="roomy"}', values: 70x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="roomy"}', values: 100x20}
      - {series: 'tessera_redis_memory_used_bytes{id="unlimited"}', values: 85x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="unlimited"}', values: 0x20}
    alert_rule_test:
      - {alertname: TesseraRedisNearLimit, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRedisNearLimit
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: full}
            exp_annotations:
              summary: Redis uses over 80% of its maxmemory
              runbook: docs/runbook.md#tesseraredisnearlimit

  - name: 60% of the machine, but not 40%, or under a limit
    interval: 1m
    input_series:
      - {series: 'tessera_redis_memory_used_bytes{id="large"}', values: 60x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="large"}', values: 0x20}
      - {series: 'tessera_redis_host_memory_bytes{id="large"}', values: 100x20}
      - {series: 'tessera_redis_memory_used_bytes{id="small"}', values: 40x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="small"}', values: 0x20}
      - {series: 'tessera_redis_host_memory_bytes{id="small"}', values: 100x20}
      - {series: 'tessera_redis_memory_used_bytes{id="limited"}', values: 60x20}
      - {series: 'tessera_redis_memory_limit_bytes{id="limited"}', values: 90x20}
      - {series: 'tessera_redis_host_memory_bytes{id="limited"}', values: 100x20}
    alert_rule_test:
      - {alertname: TesseraRedisOutgrowingHost, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRedisOutgrowingHost
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: large}
            exp_annotations:
              summary: Redis has no maxmemory, and uses over half of its machine's memory
              runbook: docs/runbook.md#tesseraredisoutgrowinghost

  - name: 95% of its own limit
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_connections{id="gateway-1"}', values: 0x5 950x15}
      - {series: 'tessera_gateway_max_connections{id="gateway-1"}', values: 1000x20}
      - {series: 'tessera_gateway_connections{id="gateway-2"}', values: 0x5 950x15}
      - {series: 'tessera_gateway_max_connections{id="gateway-2"}', values: 19000x20}
    alert_rule_test:
      - {alertname: TesseraGatewayNearlyFull, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraGatewayNearlyFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: gateway-1}
            exp_annotations:
              summary: gateway-1 holds over 90% of the connections that it may
              runbook: docs/runbook.md#tesseragatewaynearlyfull

  - name: a queue that lasts, but not the rush after a restart
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_login_queue{id="gateway-1"}', values: 0x5 400x15}
      - {series: 'tessera_gateway_login_queue{id="gateway-2"}', values: 0x9 5000 0x10}
    alert_rule_test:
      - {alertname: TesseraLoginQueue, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraLoginQueue
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, id: gateway-1}
            exp_annotations:
              summary: Over 100 clients are waiting to log in at gateway-1
              runbook: docs/runbook.md#tesseraloginqueue

  - name: summed over gateways, and without the codes of ordinary life
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_errors_total{id="gateway-1", code="bad_token"}', values: 0+200x20}
      - {series: 'tessera_gateway_errors_total{id="gateway-2", code="bad_token"}', values: 0+200x20}
      - {series: 'tessera_gateway_errors_total{id="gateway-1", code="timed_out"}', values: 0+60x20}
      - {series: 'tessera_gateway_errors_total{id="gateway-1", code="stopping"}', values: 0+900x20}
    alert_rule_test:
      - {alertname: TesseraRefusalSurge, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraRefusalSurge
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, code: bad_token}
            exp_annotations:
              summary: Gateways close over 5 connections a second with bad_token
              runbook: docs/runbook.md#tesserarefusalsurge

  - name: sign-ups refused by address
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_address_refusals_total{limit="signups"}', values: 0x5 9+9x14}
      - {series: 'tessera_gateway_address_refusals_total{limit="logins"}', values: 0x5 1x15}
    alert_rule_test:
      - {alertname: TesseraAddressLimited, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraAddressLimited
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, limit: signups}
            exp_annotations:
              summary: "Gateways keep refusing an address for its signups"
              runbook: docs/runbook.md#tesseraaddresslimited

  - name: an undeclared proxy
    interval: 1m
    input_series:
      - {series: 'tessera_gateway_proxy_problems_total{problem="undeclared"}', values: 0x5 30+30x14}
      - {series: 'tessera_gateway_refused_sockets_total{reason="origin"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: TesseraProxyMisconfigured, eval_time: 4m, exp_alerts: []}
      - alertname: TesseraProxyMisconfigured
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A proxy seems to be undeclared, or set up wrongly"
              runbook: docs/runbook.md#tesseraproxymisconfigured
