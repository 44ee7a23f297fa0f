title: '"QUIC is not Quick Enough over Fast Internet", rerun in full'
findings: findings/quic-is-not-quick-enough.yaml
calibrate: { link: 1gbit, rounds: 20 }
# The longest come last, so that an unfinished run has the most to show.
studies:
  - packets-and-rtt
  - offloads
  - cures
  - eliminated-factors
  - browsers
  - parallel-downloads
  - stages
  - cpu-speed
  - sizes
  - web
  - link-rates
  - video
