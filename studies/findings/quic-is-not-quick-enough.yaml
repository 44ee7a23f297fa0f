# Figures that the paper's text does not print are from its authors' tables: github.com/Shawnxm/QUIC-not-Quick.
# Where the paper names no size or length, `levels` has that of the full studies.
source: 'Zhang et al., "QUIC is not Quick Enough over Fast Internet" (WWW 2024)'

setup:
  - { what: receiver, published: "Core i7-6700, 4 cores at 3.4 GHz", ours: [cpu, receiver-cores] }
  - { what: sender, published: Xeon E5-2640, ours: [cpu, sender-cores] }
  - { what: link, published: two hops of 1 Gbit/s Ethernet, ours: lab }
  - { what: system, published: Ubuntu 18.04, ours: kernel }
  - { what: server, published: "OpenLiteSpeed 1.7.15, with large buffers", ours: [nginx, tuning] }
  - { what: Chrome, published: "102", ours: Chromium }
  - { what: Firefox, published: "105", ours: Firefox }
  - { what: curl, published: not stated, ours: curl }
  - { what: rounds, published: "20", ours: rounds }

notRerun:
  - {
      where: Table 1,
      what: a Pixel 5 on 5G,
      why: the suite has no phone and no radio; --receiver can drive a phone's Chrome,
    }
  - {
      where: "Figs. 1 to 3, 12",
      what: Chromium's quic_client,
      why: the toolbox does not have it; the client quiche has its role,
    }
  - { where: Fig. 7, what: a second CPU, why: a run has one receiver; --receiver names another }
  - {
      where: "Fig. 8, Table 2",
      what: Edge and Opera,
      why: the toolbox does not have them; --browser-path runs your own,
    }
  - {
      where: Fig. 10,
      what: the sites' objects and bytes,
      why: "the synthetic sites are made to match them, so it is no finding",
    }
  - {
      where: Fig. 11,
      what: the largest ratio of a site,
      why: a maximum grows with the noise and has no interval,
    }
  - {
      where: Section 5.1,
      what: nginx against OpenLiteSpeed,
      why: the toolbox lacks OpenLiteSpeed; the study matrix has four servers,
    }
  - { where: Section 5.1, what: "macOS, Windows and disks", why: the lab is Linux and always saves to memory }
  - {
      where: Section 5.1,
      what: pacing and path MTU discovery,
      why: nginx has a switch for neither; the server quiche has one for each,
    }
  - { where: Table 3, what: packets sent, why: no metric counts them before they are cut to size }
  - { where: Table 4, what: extracting a packet's payload, why: no stage of a profile matches it }

figures:
  - where: Table 1
    study: sizes
    metric: durationMs
    select: { client: chromium, size: 1GB }
    cores: 4
    rows:
      - { what: "Chrome, ms for 1 GB", published: { baseline: 9320, candidate: 18600 } }

  - where: Table 1
    study: sizes
    metric: networkProcessCpuPercent
    select: { client: chromium, size: 1GB }
    cores: 4
    rows:
      - { what: "Chrome, network service CPU %", published: { baseline: 77.5, candidate: 96.9 } }

  - where: Fig. 1
    study: sizes
    metric: goodputMbps
    select: { client: curl }
    cores: 4
    rows:
      - {
          what: "curl, Mbit/s of 100 MB",
          select: { size: 100MB },
          published: { baseline: 933, candidate: 843 },
        }
      - {
          what: "curl, Mbit/s of 500 MB",
          select: { size: 500MB },
          published: { baseline: 936, candidate: 855 },
        }
      - { what: "curl, Mbit/s of 1 GB", select: { size: 1GB }, published: { baseline: 926, candidate: 823 } }

  - where: Fig. 2
    study: sizes
    metric: networkProcessCpuPercent
    select: { client: curl, size: 1GB }
    cores: 4
    rows:
      - { what: "curl, CPU %", published: { baseline: 28.8, candidate: 58.0 } }

  - where: Fig. 3
    study: link-rates
    metric: goodputMbps
    levels: { size: 1GB }
    select: { client: curl }
    cores: 4
    rows:
      - {
          what: "curl, goodput at 200 Mbit/s",
          select: { link: 200mbit },
          published: { baseline: 188, candidate: 190 },
        }
      - {
          what: "curl, goodput at 600 Mbit/s",
          select: { link: 600mbit },
          published: { baseline: 571, candidate: 556 },
        }
      - {
          what: "curl, goodput at 800 Mbit/s",
          select: { link: 800mbit },
          published: { baseline: 763, candidate: 713 },
        }
      - {
          what: "curl, goodput at 1 Gbit/s",
          select: { link: 1gbit },
          published: { baseline: 939, candidate: 792 },
        }

  - where: Fig. 3
    study: link-rates
    metric: networkProcessCpuPercent
    levels: { size: 1GB }
    select: { client: curl }
    cores: 4
    rows:
      - {
          what: "curl, CPU % at 1 Gbit/s",
          select: { link: 1gbit },
          published: { baseline: 40, candidate: 68 },
        }

  - where: Fig. 4
    study: sizes
    metric: goodputMbps
    select: { client: chromium }
    cores: 4
    rows:
      - {
          what: "Chrome, Mbit/s of 100 MB",
          select: { size: 100MB },
          published: { baseline: 800, candidate: 438 },
        }
      - {
          what: "Chrome, Mbit/s of 500 MB",
          select: { size: 500MB },
          published: { baseline: 898, candidate: 457 },
        }
      - {
          what: "Chrome, Mbit/s of 1 GB",
          select: { size: 1GB },
          published: { baseline: 924, candidate: 472 },
        }

  - where: Fig. 5
    study: sizes
    metric: networkProcessCpuPercent
    select: { client: chromium, size: 1GB }
    cores: 4
    rows:
      - { what: "Chrome, network service CPU %", published: { baseline: 77.1, candidate: 97.1 } }

  - where: Fig. 6
    study: link-rates
    metric: goodputMbps
    levels: { size: 1GB }
    select: { client: chromium }
    cores: 4
    rows:
      - {
          what: "Chrome, goodput at 50 Mbit/s",
          select: { link: 50mbit },
          published: { baseline: 47.7, candidate: 48.5 },
        }
      - {
          what: "Chrome, goodput at 100 Mbit/s",
          select: { link: 100mbit },
          published: { baseline: 95, candidate: 96.6 },
        }
      - {
          what: "Chrome, goodput at 200 Mbit/s",
          select: { link: 200mbit },
          published: { baseline: 188, candidate: 192 },
        }
      - {
          what: "Chrome, goodput at 400 Mbit/s",
          select: { link: 400mbit },
          published: { baseline: 373, candidate: 381 },
        }
      - {
          what: "Chrome, goodput at 500 Mbit/s",
          select: { link: 500mbit },
          published: { baseline: 461, candidate: 446 },
        }
      - {
          what: "Chrome, goodput at 600 Mbit/s",
          select: { link: 600mbit },
          published: { baseline: 559, candidate: 450 },
        }
      - {
          what: "Chrome, goodput at 800 Mbit/s",
          select: { link: 800mbit },
          published: { baseline: 739, candidate: 448 },
        }
      - {
          what: "Chrome, goodput at 1 Gbit/s",
          select: { link: 1gbit },
          published: { baseline: 889, candidate: 457 },
        }

  - where: Fig. 6
    study: link-rates
    metric: networkProcessCpuPercent
    levels: { size: 1GB }
    select: { client: chromium }
    cores: 4
    rows:
      - {
          what: "Chrome, network service CPU % at 50 Mbit/s",
          select: { link: 50mbit },
          published: { baseline: 10.5, candidate: 59.5 },
        }
      - {
          what: "Chrome, network service CPU % at 200 Mbit/s",
          select: { link: 200mbit },
          published: { baseline: 26, candidate: 97 },
        }
      - {
          what: "Chrome, network service CPU % at 1 Gbit/s",
          select: { link: 1gbit },
          published: { baseline: 76, candidate: 96 },
        }

  - where: Fig. 7
    study: cpu-speed
    metric: goodputMbps
    levels: { size: 1GB }
    cores: 4
    standIn: a CPU quota for a clock
    rows:
      - {
          what: "Chrome, Mbit/s at 1.6 GHz",
          select: { receiver-cpu: 47% },
          published: { baseline: 929, candidate: 200 },
        }
      - {
          what: "Chrome, Mbit/s at 2.5 GHz",
          select: { receiver-cpu: 74% },
          published: { baseline: 929, candidate: 310 },
        }

  - where: Fig. 7
    study: cpu-speed
    metric: goodputMbps
    levels: { size: 1GB }
    cores: 4
    standIn: this CPU's full speed for 3.4 GHz
    rows:
      - {
          what: "Chrome, Mbit/s at 3.4 GHz",
          select: { receiver-cpu: full },
          published: { baseline: 920, candidate: 446 },
        }

  - where: Fig. 8
    study: browsers
    metric: goodputMbps
    levels: { size: 1GB }
    cores: 4
    rows:
      - { what: "Chrome, Mbit/s", select: { client: chromium }, published: { baseline: 924, candidate: 475 } }
      - { what: "Firefox, Mbit/s", select: { client: firefox }, published: { baseline: 890, candidate: 691 } }

  - where: Table 2
    study: browsers
    metric: networkProcessCpuPercent
    levels: { size: 1GB }
    cores: 4
    rows:
      - {
          what: "Chrome, network service CPU %",
          select: { client: chromium },
          published: { baseline: 77.1, candidate: 97.4 },
        }

  - where: Table 2
    study: browsers
    metric: receiverCpuPercent
    levels: { size: 1GB }
    cores: 4
    leastCores: 3
    rows:
      - {
          what: "Firefox, CPU % of the whole browser",
          select: { client: firefox },
          published: { baseline: 185.8, candidate: 213.0 },
        }

  # Each range is over the two rules and three chunk lengths.
  - where: Fig. 9
    study: video
    metric: bitrateMbps
    levels: &video { abr: [bb, rb], chunk: [1s, 2s, 4s], duration: 4min }
    cores: 4
    disclosed: a small picture for 4K
    rows:
      - { what: video bitrate on Ethernet, select: { link: 1gbit }, published: { from: 0.935, to: 0.998 } }

  - where: Fig. 9
    study: video
    metric: bitrateMbps
    across: link
    levels: *video
    cores: 4
    disclosed: a small picture for 4K
    rows:
      - { what: video bitrate on 5G, select: { link: 5G }, published: { from: 0.939, to: 0.963 } }
      - { what: video bitrate on 4G, select: { link: 4G }, published: { from: 0.98, to: 0.998 } }

  - where: Fig. 11
    study: web
    metric: pltMs
    statistic: mean of ratios
    across: site
    cores: 4
    disclosed: synthetic sites for the top 100
    rows:
      - { what: "page load time, mean site, 1 Gbit/s", select: { link: 1gbit }, published: { ratio: 1.03 } }
      - {
          what: "page load time, mean site, 100 Mbit/s",
          select: { link: 100mbit },
          published: { ratio: 1.062 },
        }

  - where: Fig. 11
    study: web
    metric: pltMs
    statistic: median of ratios
    across: site
    cores: 4
    disclosed: synthetic sites for the top 100
    rows:
      - {
          what: "page load time, median site, 1 Gbit/s",
          select: { link: 1gbit },
          published: { ratio: 1.008 },
        }
      - {
          what: "page load time, median site, 100 Mbit/s",
          select: { link: 100mbit },
          published: { ratio: 1.021 },
        }

  - where: Fig. 11
    study: web
    metric: cdtMs
    statistic: mean of ratios
    across: site
    cores: 4
    disclosed: synthetic sites for the top 100
    rows:
      - {
          what: "content download time, mean site, 1 Gbit/s",
          select: { link: 1gbit },
          published: { ratio: 1.003 },
        }
      - {
          what: "content download time, mean site, 100 Mbit/s",
          select: { link: 100mbit },
          published: { ratio: 1.026 },
        }

  - where: Fig. 11
    study: web
    metric: ttfbMs
    statistic: mean of ratios
    across: site
    cores: 4
    disclosed: synthetic sites for the top 100
    standIn: nginx fills its HTTP/3 buffer first; noise in a few ms raises a mean of ratios
    rows:
      - {
          what: "time to first byte, mean site, 1 Gbit/s",
          select: { link: 1gbit },
          published: { ratio: 1.002 },
        }
      - {
          what: "time to first byte, mean site, 100 Mbit/s",
          select: { link: 100mbit },
          published: { ratio: 1.012 },
        }

  - where: Section 5.1
    study: calibration
    metric: goodputMbps
    baseline: { transport: tcp }
    candidate: { transport: udp }
    rows:
      - {
          what: "iperf, Mbit/s of UDP against TCP",
          select: { link: 1gbit },
          published: { baseline: 944, candidate: 958 },
        }

  - where: Section 5.1
    study: eliminated-factors
    metric: goodputMbps
    baseline: { variant: as in the other studies }
    candidate: { variant: AES-256 }
    levels: { size: 1GB }
    cores: 4
    said: no significant effect (we take 5%)
    rows:
      - { what: "HTTP/3 goodput, AES-256 against AES-128", published: { from: 0.95, to: 1.05 } }

  - where: Section 5.1
    study: eliminated-factors
    metric: goodputMbps
    baseline: { variant: as in the other studies }
    candidate: { variant: ChaCha20 }
    levels: { size: 1GB }
    cores: 4
    said: no significant effect (we take 5%)
    rows:
      - { what: "HTTP/3 goodput, ChaCha20 against AES-128", published: { from: 0.95, to: 1.05 } }

  - where: Section 5.2
    study: packets-and-rtt
    metric: stackPackets
    levels: { size: 1GB }
    rows:
      - { what: "packets that reach the stack", published: { baseline: 58000, candidate: 744000 } }

  - where: Section 5.2
    study: packets-and-rtt
    purpose: capture
    metric: packetRttMs
    levels: { size: 1GB }
    cores: 4
    rows:
      - { what: "packet RTT, ms", published: { baseline: 1.9, candidate: 16.2 } }

  - where: Section 5.3
    study: stages
    purpose: profile
    metric: receiverNetifReceiveCount
    levels: { size: 1GB }
    rows:
      - {
          what: "calls of netif_receive_skb",
          select: { client: chromium },
          published: { baseline: 15000, candidate: 231000 },
        }

  - where: Section 5.3
    study: stages
    purpose: profile
    metric: receiverSyscallCount
    levels: { size: 1GB }
    standIn: a count of the whole browser's calls for perf's figure for do_syscall_64
    rows:
      - {
          what: "system calls",
          select: { client: chromium },
          published: { baseline: 4000, candidate: 17000 },
        }

  - where: Table 3
    study: offloads
    metric: durationMs
    baseline: { offloads: on }
    candidate: { offloads: off }
    levels: { size: 1GB }
    cores: 4
    rows:
      - {
          what: "HTTP/2, ms with offloads off against on",
          select: { protocol: h2 },
          published: { baseline: 9360, candidate: 10840 },
        }
      - {
          what: "HTTP/3, ms with offloads off against on",
          select: { protocol: h3 },
          published: { baseline: 18600, candidate: 18820 },
        }

  - where: Table 3
    study: offloads
    metric: stackPackets
    baseline: { offloads: on }
    candidate: { offloads: off }
    levels: { size: 1GB }
    rows:
      - {
          what: "HTTP/2, packets received with offloads off against on",
          select: { protocol: h2 },
          published: { baseline: 53000, candidate: 744000 },
        }
      - {
          what: "HTTP/3, packets received with offloads off against on",
          select: { protocol: h3 },
          published: { baseline: 743000, candidate: 744000 },
        }

  # Seconds for 1 GB are nanoseconds a byte.
  - where: Table 4
    study: stages
    metric: receiverNetworkCpuS
    levels: { size: 1GB }
    standIn: the network service and the kernel's receive thread for the reading loop
    rows:
      - {
          what: "all stages, CPU s",
          select: { client: chromium },
          published: { baseline: 4.1, candidate: 8.5 },
        }

  - where: Table 4
    study: stages
    purpose: profile
    metric: receiverSyscallNsPerByte
    levels: { size: 1GB }
    standIn: all system calls for those that read
    rows:
      - {
          what: "reading, ns a byte",
          select: { client: chromium },
          published: { baseline: 0.037, candidate: 0.248 },
        }

  - where: Table 4
    study: stages
    purpose: profile
    metric: receiverCryptoNsPerByte
    levels: { client: chromium, size: 1GB }
    rows:
      - {
          what: "decrypting, ns a byte",
          select: { client: curl },
          published: { baseline: 0.814, candidate: 0.660 },
        }

  - where: Table 4
    study: stages
    purpose: profile
    metric: receiverFramingNsPerByte
    levels: { client: chromium, size: 1GB }
    rows:
      - {
          what: "parsing, ns a byte",
          select: { client: curl },
          published: { baseline: 3.182, candidate: 3.468 },
        }

  - where: Table 4
    study: stages
    purpose: profile
    metric: receiverAckNsPerByte
    levels: { client: chromium, size: 1GB }
    rows:
      - { what: "making ACKs, ns a byte", select: { client: curl }, published: { direction: higher } }

  - where: Fig. 12
    study: parallel-downloads
    metric: durationMs
    levels: { size: 1GB }
    cores: 4
    rows:
      - {
          what: "curl, ms in 1 part",
          select: { parallel: 1 },
          published: { baseline: 9920, candidate: 12900 },
        }
      - {
          what: "curl, ms in 2 parts",
          select: { parallel: 2 },
          published: { baseline: 9130, candidate: 10120 },
        }
      - {
          what: "curl, ms in 5 parts",
          select: { parallel: 5 },
          published: { baseline: 9000, candidate: 9340 },
        }
      - {
          what: "curl, ms in 10 parts",
          select: { parallel: 10 },
          published: { baseline: 8940, candidate: 9110 },
        }

  - where: Section 6
    study: cures
    metric: goodputMbps
    levels: { size: 1GB }
    baseline: { cure: none }
    candidate: { cure: UDP GRO }
    cores: 4
    said: recommended, not measured
    rows:
      - {
          what: "HTTP/3 goodput with UDP GRO and batched reads against without",
          published: { direction: higher },
        }

  - where: Section 6
    study: cures
    metric: goodputMbps
    levels: { size: 1GB }
    baseline: { cure: none }
    candidate: { cure: batched reads }
    cores: 4
    said: recommended, not measured
    rows:
      - { what: "HTTP/3 goodput with batched reads against without", published: { direction: higher } }

  - where: Section 6
    study: cures
    metric: goodputMbps
    levels: { size: 1GB }
    baseline: { cure: none }
    candidate: { cure: fewer ACKs }
    cores: 4
    said: recommended, not measured
    rows:
      - { what: "HTTP/3 goodput with fewer ACKs against without", published: { direction: higher } }
