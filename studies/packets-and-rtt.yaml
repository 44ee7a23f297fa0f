# Section 5.2 of "QUIC is not Quick Enough over Fast Internet".
title: Packets and their round trips
workload: download
factors:
  client: chromium
  size: 1GB
rounds: 20
capture: true
# Each round of captures takes 1.3 GB of disk.
extra-rounds: 5
