# Figure 8 and Table 2 of "QUIC is not Quick Enough over Fast Internet".
title: Browsers
workload: download
factors:
  client: [chromium, firefox]
  size: 1GB
rounds: 20
