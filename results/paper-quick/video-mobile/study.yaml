workload: video
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  abr: rb
  chunk: 1s
  duration: 20s
  buffer: 20s
  history: 5
  ladder: "20+40+80+120+160+200mbit"
  resolution: 640x360
  link:
    - 5G: traces/7ae462e2db03/5G
    - 4G: traces/463132bfe96f/4G
  tuning: fair
  chromium.build: headless-shell
compare: protocol
rounds: 1
margin: 2%
metric: [bitrateMbps]
title: Video streaming
seed: 3712244563
