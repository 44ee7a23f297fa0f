workload: download
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  size: 100MB
  parallel: 1
  link: 1gbit
  tuning: fair
  receiver-cpu: [47%, 74%, full]
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 5
margin: 2%
metric: [goodputMbps]
title: A slower CPU at the receiver
seed: 2853056342
