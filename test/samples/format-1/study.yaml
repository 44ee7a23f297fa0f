workload: download
factors:
  client: [curl, chromium]
  server: nginx
  protocol: [h2, h3]
  size: 3MB
  parallel: 1
  link:
    - 4g-driving-1: traces/f35b695c263a-built-in/4g-driving-1
  tuning: fair
  browser-download: manager
  chromium.build: headless-shell
compare: protocol
rounds: 1
margin: 2%
metric: [goodputMbps]
seed: 3163512405
