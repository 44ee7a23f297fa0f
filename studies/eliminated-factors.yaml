# Section 5.1 of "QUIC is not Quick Enough over Fast Internet": what it found not to matter.
title: Ciphers and QUIC's parameters
workload: download
factors:
  client: chromium
  size: 1GB
  protocol: h3
  variant:
    as in the other studies: { cipher: aes128 }
    AES-256: { cipher: aes256 }
    ChaCha20: { cipher: chacha20 }
    # The paper has no figure for this. It tuned pacing and path MTU discovery, which nginx has no switch for.
    stock parameters: { cipher: aes128, tuning: stock }
compare: variant
rounds: 20
