apiVersion: 1
providers:
  - name: clienterrors
    type: file
    options:
      path: /etc/grafana/dashboards
