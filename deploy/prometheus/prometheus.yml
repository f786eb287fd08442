# Watches a world that `tessera up` runs from the repository's root. docs/metrics.md gives the command.

global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  # The rules and dashboards look for this name.
  - job_name: tessera
    file_sd_configs:
      # In the data folder. A relative path starts from this file's folder.
      - files: [../../tessera-data/targets.json]
    # A world on an outside Redis has no such file. Give it `--ops-port 7780`, and use this instead:
    # http_sd_configs:
    #   - {url: "http://127.0.0.1:7780/targets", refresh_interval: 5s}
