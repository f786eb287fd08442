apiVersion: 1

providers:
  - name: Tessera
    folder: Tessera
    type: file
    options:
      path: /etc/grafana/dashboards
