# Section 5.3 and Table 4 of "QUIC is not Quick Enough over Fast Internet".
title: The receiver's CPU time by stage
workload: download
factors:
  # Chromium is stripped, so only curl can tell decrypting from parsing.
  client: [chromium, curl]
  size: 1GB
rounds: 20
profile: true
extra-rounds: 20
