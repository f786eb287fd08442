# Any key of docs/settings.md can go here, but for link_host and metrics_host, which are each pod's own address.
# Pods read them as they start. TESSERA_REDIS has a password, so it is in the Secret `redis`; one here replaces that.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  TESSERA_LOG_FORMAT: json
  TESSERA_TLS_CERT: /etc/tessera/tls/tls.crt
  TESSERA_TLS_KEY: /etc/tessera/tls/tls.key

  # What players connect to, for ops to probe. It trusts a trial certificate only with the second line.
  # TESSERA_PUBLIC_URLS: tls://play.example:7777, wss://play.example:7778/ws
  # SSL_CERT_FILE: /etc/tessera/tls/tls.crt

  # Leave these, which the probes and network policies rely on. Players' ports are the Service's, in gateway.yaml.
  TESSERA_HOST: 0.0.0.0
  TESSERA_PORT: "7777"
  TESSERA_LINK_PORT: "7779"
  TESSERA_METRICS_PORT: "7780"
  TESSERA_OPS_HOST: 0.0.0.0
  TESSERA_OPS_PORT: "7780"
