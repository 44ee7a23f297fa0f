workload: download
factors:
  client: [curl, chromium]
  server: nginx
  protocol: [h2, h3]
  size: [100MB, 500MB, 1GB]
  parallel: 1
  link: 1gbit
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 4
margin: 2%
metric: [goodputMbps]
title: File sizes at 1 Gbit/s
seed: 3678238660
