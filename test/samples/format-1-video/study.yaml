workload: video
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  abr: bb
  chunk: 1s
  duration: 3s
  buffer: 20s
  reservoir: 5s
  cushion: 10s
  ladder: "1+2+4mbit"
  resolution: 640x360
  link: 100mbit
  tuning: fair
  chromium.build: headless-shell
compare: protocol
rounds: 1
margin: 2%
metric: [bitrateMbps]
seed: 4183912785
