workload: download
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  size: 100MB
  parallel: 1
  link: 1gbit
  tuning: fair
  offloads: [on, off]
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 6
margin: 2%
metric: [goodputMbps]
title: Offloads on and off
seed: 3017451683
