# Figures 3 and 6 of "QUIC is not Quick Enough over Fast Internet", which names no size for them.
title: Link rates from 50 Mbit/s to 1 Gbit/s
workload: download
factors:
  client: [curl, chromium]
  link: [50mbit, 100mbit, 200mbit, 300mbit, 400mbit, 500mbit, 600mbit, 700mbit, 800mbit, 900mbit, 1gbit]
  size: 1GB
rounds: 20
