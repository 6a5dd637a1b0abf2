# docs/deploy.md shows how to make the Secret that these read.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, sweep.yaml]
images:
  - name: clienterrors
    newName: registry.example.com/clienterrors
    newTag: v1.2.3
configMapGenerator:
  # Settings that are not secret. The service and the sweep read the same ones.
  - name: clienterrors
    literals:
      # deployment.yaml and service.yaml name this path in their readiness probes.
      - CLIENTERRORS_PATH=/qqq/v1/assistant/client-errors
      - CLIENTERRORS_RETENTION_DAYS=30
      - CLIENTERRORS_SWEEP_EVERY=0
