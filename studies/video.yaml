# Figure 9 of "QUIC is not Quick Enough over Fast Internet".
title: Video streaming
workload: video
factors:
  # Lumos5G's traces, once `quicgap trace fetch lumos5g` has got them. The paper adds no delay.
  link: [1gbit, 5g-real-or-synthetic, 4g-real-or-synthetic]
  abr: [bb, rb]
  chunk: [1s, 2s, 4s]
  # The paper names no length. This is about that of the shortest traces.
  duration: 4min
rounds: 20
