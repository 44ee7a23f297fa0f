# Figure 12 of "QUIC is not Quick Enough over Fast Internet".
title: One file in several parts at once
workload: download
factors:
  client: curl
  size: 1GB
  parallel: [1, 2, 5, 10]
rounds: 20
