workload: download
factors:
  client: [curl, chromium]
  server: nginx
  protocol: [h2, h3]
  size: 5MB
  parallel: 1
  link: 200mbit
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 1
margin: 2%
metric: [goodputMbps]
seed: 2471122535
