workload: web
factors:
  client: chromium
  server: nginx
  protocol: [h2, h3]
  site: [synthetic-site-001, synthetic-site-002, synthetic-site-003, synthetic-site-004, synthetic-site-005, synthetic-site-006, synthetic-site-007, synthetic-site-008, synthetic-site-009, synthetic-site-010, synthetic-site-011, synthetic-site-012, synthetic-site-013, synthetic-site-014, synthetic-site-015, synthetic-site-016, synthetic-site-017, synthetic-site-018, synthetic-site-019, synthetic-site-020]
  visit: first
  discovery: known
  connections: per-origin
  link: [1gbit, 100mbit]
  tuning: fair
  chromium.build: headless-shell
compare: protocol
rounds: 2
margin: 2%
metric: [pltMs]
title: Page loads
seed: 3243380424
