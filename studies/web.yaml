# Figures 10 and 11 of "QUIC is not Quick Enough over Fast Internet".
title: Page loads
workload: web
factors:
  # They have the paper's numbers of objects and bytes. --set site=NAME takes your own list.
  site: synthetic-100
  link: [1gbit, 100mbit]
rounds: 20
