workload: download
factors:
  client: [chromium, firefox]
  server: nginx
  protocol: [h2, h3]
  size: 200MB
  parallel: 1
  link: 1gbit
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 4
margin: 2%
metric: [goodputMbps]
title: Browsers
seed: 1371426896
