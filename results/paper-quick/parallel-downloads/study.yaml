workload: download
factors:
  client: curl
  server: nginx
  protocol: [h2, h3]
  size: 200MB
  parallel: [1, 2, 5, 10]
  link: 1gbit
  tuning: fair
compare: protocol
rounds: 4
margin: 2%
metric: [goodputMbps]
title: One file in several parts at once
seed: 2390448053
