apiVersion: 1
providers:
  - name: Tilefall
    type: file
    options:
      path: /etc/grafana/dashboards
