workload: download
factors:
  client: curl
  server: nginx
  protocol: [h2, h3]
  size: 1MB
  parallel: 1
  link: 100mbit
  tuning: fair
compare: protocol
rounds: 1
margin: 2%
metric: [goodputMbps]
seed: 4195247070
