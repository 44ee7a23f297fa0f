workload: download
factors:
  client: chromium
  server: nginx
  protocol: h3
  size: 100MB
  parallel: 1
  link: 1gbit
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
  cure:
    - none: {chromium.ackOptions: default}
    - batched reads: {chromium.batchedReads: on}
    - UDP GRO: {chromium.udpGro: on}
    - fewer ACKs: {chromium.ackOptions: AKDU}
compare: cure
rounds: 10
margin: 2%
metric: [goodputMbps]
title: "Cures for Chromium's HTTP/3"
seed: 3267539817
