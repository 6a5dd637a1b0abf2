# The public routes alone. Health and metrics are read from the pods.
apiVersion: v1
kind: Service
metadata:
  name: clienterrors
spec:
  selector: { app.kubernetes.io/name: clienterrors }
  ports:
    - { name: http, port: 8080, targetPort: http }
