# The public routes alone. Health and metrics are read from the pods.
apiVersion: v1
kind: Service
metadata:
  name: clienterrors
  annotations:
    # AWS's load balancer would probe /, which is a redirect. The path begins with CLIENTERRORS_PATH.
    alb.ingress.kubernetes.io/healthcheck-path: /qqq/v1/assistant/client-errors/readyz
spec:
  selector: { app.kubernetes.io/name: clienterrors }
  ports:
    - { name: http, port: 8080, targetPort: http }
