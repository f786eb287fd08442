# Pods may reach each other and DNS, and ops the public addresses. Each takes only what a policy below lets in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector:
    matchLabels: {app: tessera}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app: tessera}
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: players
spec:
  podSelector:
    matchLabels: {app: tessera, role: gateway}
  ingress:
    - ports: [{port: 7777}, {port: 7778}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: links
spec:
  podSelector:
    matchLabels: {app: tessera, role: shard}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: tessera, role: gateway}
      ports: [{port: 7779}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app: tessera, role: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: tessera}
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector:
    matchLabels: {app: tessera}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: tessera, role: ops}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 7780}]
---
# The ports of TESSERA_PUBLIC_URLS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: public-urls
spec:
  podSelector:
    matchLabels: {app: tessera, role: ops}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}, {port: 7777}, {port: 7778}]
