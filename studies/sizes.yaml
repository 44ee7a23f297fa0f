# Figures 1, 2, 4 and 5 and Table 1 of "QUIC is not Quick Enough over Fast Internet".
title: File sizes at 1 Gbit/s
workload: download
factors:
  client: [curl, chromium]
  size: [30MB, 50MB, 100MB, 200MB, 300MB, 400MB, 500MB, 600MB, 700MB, 800MB, 900MB, 1GB]
rounds: 20
