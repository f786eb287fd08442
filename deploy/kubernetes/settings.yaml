# Any key of docs/settings.md can go here. Pods read them as they start.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  TESSERA_LOG_FORMAT: json
  TESSERA_HOST: 0.0.0.0
  TESSERA_PORT: "7777"
  TESSERA_LINK_PORT: "7779"
  TESSERA_METRICS_PORT: "7780"
  TESSERA_OPS_HOST: 0.0.0.0
  TESSERA_OPS_PORT: "7780"
