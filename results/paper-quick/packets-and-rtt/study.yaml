workload: download
factors:
  client: chromium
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
extraRounds: 4
margin: 2%
metric: [goodputMbps]
title: Packets and their round trips
seed: 432966486
capture: true
