workload: web
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  site:
    - synthetic.har: inputs/fd06f999b9cc/synthetic.har
  visit: first
  discovery: known
  connections: per-origin
  link: 100mbit
  tuning: fair
  chromium.build: headless-shell
compare: protocol
rounds: 1
margin: 2%
metric: [pltMs]
seed: 3116367086
