workload: download
factors:
  client: curl
  server: nginx
  protocol: [h2, h3]
  size: 1MB
  parallel: 1
  link:
    - walk.csv: traces/a623d02ec045/walk.csv
    - 20mbit
    - 30mbit
  tuning: fair
compare: protocol
rounds: 1
margin: 2%
metric: [goodputMbps]
seed: 3954358887
