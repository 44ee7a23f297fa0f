# Section 6 of "QUIC is not Quick Enough over Fast Internet" recommends these, and does not measure them.
title: Cures for Chromium's HTTP/3
workload: download
factors:
  client: chromium
  size: 1GB
  protocol: h3
  cure:
    none: { chromium.ackOptions: default }
    batched reads: { chromium.batchedReads: on }
    UDP GRO: { chromium.udpGro: on }
    fewer ACKs: { chromium.ackOptions: AKDU }
compare: cure
rounds: 20
