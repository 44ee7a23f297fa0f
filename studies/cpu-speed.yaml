# Figure 7 of "QUIC is not Quick Enough over Fast Internet".
title: A slower CPU at the receiver
workload: download
factors:
  client: chromium
  size: 1GB
  # Quotas stand in for clocks of 1.6, 2.5 and 3.4 GHz, which few machines can set.
  receiver-cpu: [47%, 74%, full]
rounds: 20
