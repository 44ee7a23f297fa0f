workload: video
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  abr: bb
  chunk: 1s
  duration: 40s
  buffer: 20s
  reservoir: 5s
  cushion: 10s
  ladder: "20+40+80+120+160+200mbit"
  resolution: 640x360
  link: 1gbit
  tuning: fair
  chromium.build: headless-shell
compare: protocol
rounds: 3
margin: 2%
metric: [bitrateMbps]
title: Video streaming
seed: 3029170609
