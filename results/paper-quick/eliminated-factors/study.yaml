workload: download
factors:
  client: chromium
  server: nginx
  protocol: h3
  size: 100MB
  parallel: 1
  link: 1gbit
  variant:
    - as in the other studies: {tuning: fair, cipher: aes128}
    - AES-256: {tuning: fair, cipher: aes256}
    - ChaCha20: {tuning: fair, cipher: chacha20}
    - stock parameters: {tuning: stock, cipher: aes128}
  browser-download: manager
  chromium.build: headless-shell
compare: variant
rounds: 6
margin: 2%
metric: [goodputMbps]
title: "Ciphers and QUIC's parameters"
seed: 3664577002
