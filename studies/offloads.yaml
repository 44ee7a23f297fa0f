# Table 3 of "QUIC is not Quick Enough over Fast Internet".
title: Offloads on and off
workload: download
factors:
  client: chromium
  size: 1GB
  offloads: [on, off]
rounds: 20
