# kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tessera

images:
  # newName is the image's name in your registry.
  - {name: tessera, newName: tessera, newTag: 0.1.0}

resources:
  - settings.yaml
  - network.yaml
  - redis.yaml
  - greed.yaml
  - isles.yaml
  - gateway.yaml
  - ops.yaml
  - tools.yaml
  - backup.yaml
