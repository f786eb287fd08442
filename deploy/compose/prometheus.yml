global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  # The rules and dashboards go by this name.
  - job_name: tessera
    http_sd_configs:
      - url: http://ops:7780/targets
        refresh_interval: 5s
