title: A first look at HTTP/3 against HTTP/2
workload: download
factors:
  client: [curl, chromium]
  protocol: [h2, h3]
  # Each is about the least that fills its link, which keeps the study near a minute.
  network:
    5 MB at 100 Mbit/s: { link: 100mbit, size: 5MB }
    100 MB at 1 Gbit/s: { link: 1gbit, size: 100MB }
    5 MB at 100 Mbit/s and 30 ms, fair: { link: 100mbit, rtt: 30ms, size: 5MB }
    5 MB at 100 Mbit/s and 30 ms, stock: { link: 100mbit, rtt: 30ms, size: 5MB, tuning: stock }
compare: protocol
rounds: 3
