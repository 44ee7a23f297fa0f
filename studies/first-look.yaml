title: A first look at HTTP/3 against HTTP/2
workload: download
factors:
  client: [curl, chromium]
  protocol: [h2, h3]
  # Each takes about a second, which is long enough to fill its link.
  network:
    10 MB at 100 Mbit/s: { link: 100mbit, size: 10MB }
    100 MB at 1 Gbit/s: { link: 1gbit, size: 100MB }
compare: protocol
rounds: 4
