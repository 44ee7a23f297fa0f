title: '"QUIC is not Quick Enough over Fast Internet", rerun in short'
findings: findings/quic-is-not-quick-enough.yaml
calibrate: { link: 1gbit, rounds: 3 }
studies:
  sizes:
    factors: { size: [100MB, 500MB, 1GB] }
    rounds: 4
  link-rates:
    factors:
      # Each file fills its link for the same 1.7 s.
      transfer:
        10 MB at 50 Mbit/s: { link: 50mbit, size: 10MB }
        20 MB at 100 Mbit/s: { link: 100mbit, size: 20MB }
        40 MB at 200 Mbit/s: { link: 200mbit, size: 40MB }
        80 MB at 400 Mbit/s: { link: 400mbit, size: 80MB }
        100 MB at 500 Mbit/s: { link: 500mbit, size: 100MB }
        120 MB at 600 Mbit/s: { link: 600mbit, size: 120MB }
        160 MB at 800 Mbit/s: { link: 800mbit, size: 160MB }
        200 MB at 1 Gbit/s: { link: 1gbit, size: 200MB }
    rounds: 4
  cpu-speed:
    factors: { size: 100MB }
    rounds: 5
  browsers:
    factors: { size: 200MB }
    rounds: 4
  video-ethernet:
    study: video
    # Short chunks resolve small gaps, and this is long enough to get past the ramp to the top rung.
    factors: { link: 1gbit, abr: bb, chunk: 1s, duration: 40s }
    rounds: 3
  video-mobile:
    study: video
    factors: { link: [5g-real-or-synthetic, 4g-real-or-synthetic], abr: rb, chunk: 1s, duration: 20s }
    rounds: 1
  web:
    factors:
      # The sites are numbered at random, so the first twenty are a fair sample.
      site:
        - synthetic-site-001
        - synthetic-site-002
        - synthetic-site-003
        - synthetic-site-004
        - synthetic-site-005
        - synthetic-site-006
        - synthetic-site-007
        - synthetic-site-008
        - synthetic-site-009
        - synthetic-site-010
        - synthetic-site-011
        - synthetic-site-012
        - synthetic-site-013
        - synthetic-site-014
        - synthetic-site-015
        - synthetic-site-016
        - synthetic-site-017
        - synthetic-site-018
        - synthetic-site-019
        - synthetic-site-020
    rounds: 2
  eliminated-factors:
    factors: { size: 100MB }
    rounds: 6
  packets-and-rtt:
    factors: { size: 200MB }
    rounds: 4
    extra-rounds: 4
  offloads:
    factors: { size: 100MB }
    rounds: 6
  stages:
    factors: { size: 200MB }
    rounds: 4
    extra-rounds: 4
  parallel-downloads:
    factors: { size: 200MB }
    rounds: 4
  cures:
    factors: { size: 100MB }
    rounds: 10
