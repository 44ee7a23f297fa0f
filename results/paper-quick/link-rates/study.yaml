workload: download
factors:
  client: [curl, chromium]
  server: nginx
  protocol: [h2, h3]
  transfer:
    - 10 MB at 50 Mbit/s: {size: 10MB, link: 50mbit}
    - 20 MB at 100 Mbit/s: {size: 20MB, link: 100mbit}
    - 40 MB at 200 Mbit/s: {size: 40MB, link: 200mbit}
    - 80 MB at 400 Mbit/s: {size: 80MB, link: 400mbit}
    - 100 MB at 500 Mbit/s: {size: 100MB, link: 500mbit}
    - 120 MB at 600 Mbit/s: {size: 120MB, link: 600mbit}
    - 160 MB at 800 Mbit/s: {size: 160MB, link: 800mbit}
    - 200 MB at 1 Gbit/s: {size: 200MB, link: 1gbit}
  parallel: 1
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 4
margin: 2%
metric: [goodputMbps]
title: Link rates from 50 Mbit/s to 1 Gbit/s
seed: 2880990937
