apiVersion: 1

datasources:
  - name: Prometheus
    uid: tessera-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL # from Grafana's environment
    isDefault: true
    jsonData:
      timeInterval: 15s # no less than Prometheus's scrape_interval, or rates have gaps
