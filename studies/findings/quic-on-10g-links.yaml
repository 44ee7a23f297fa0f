# Only figures that the text prints are here. The follow-up is "QUIC on the Highway", from its abstract: arXiv 2309.16395.
# The thesis ran quiche's sample programs of 2022. Our endpoint without its cures is the nearest to them.
source: Kevin Ploch, "QUIC Performance on 10G Links" (bachelor's thesis, Technical University of Munich, 2022)

setup:
  - { what: "Ploch: each end", published: "Xeon E5-1650 v3, 6 cores at 3.5 GHz", ours: [cpu, sender-cores] }
  - { what: "Ploch: link", published: a cable of 10 Gbit/s, ours: lab }
  - { what: "Ploch: QUIC", published: quiche's sample client and server of 2022, ours: quiche }
  - { what: "Ploch: TCP", published: nginx 1.18.0 and wget 1.21, ours: [nginx, curl] }
  - { what: "Ploch: rounds", published: 5 to 30, ours: rounds }

notRerun:
  - {
      where: Ploch Table 2.1,
      what: "mvfst and lsquic, 891 and 857 Mbit/s",
      why: the toolbox has neither; a folder of scripts can bring them in,
    }
  - {
      where: Ploch Fig. 3.1,
      what: the Interop Runner's matrix,
      why: it has no measurement of the thesis; the study matrix is our own,
    }
  - {
      where: "Ploch Table 4.1, Fig. 4.1",
      what: goodput on several pairs of hosts,
      why: a run has one pair; --sender and --receiver name another,
    }
  - {
      where: Ploch Fig. 4.4,
      what: "the client's crypto and ACK shares, and the shares of the handshake and of unmatched code",
      why: the text prints no figure for them,
    }
  - {
      where: Ploch Fig. 4.5,
      what: "quant, quicly, picoquic and mvfst by stage",
      why: "these are Yang et al.'s figures, for stacks that the toolbox lacks",
    }
  - { where: Ploch Fig. 4.8, what: LRO, why: the lab's devices have none }
  - {
      where: Ploch Fig. 4.9,
      what: a window of 12.5 kB,
      why: "the endpoint's least is 16 kB, which stands in",
    }

figures:
  - where: Ploch Table 2.1
    study: implementations
    metric: goodputMbps
    baseline: &quiche { stack: quiche }
    candidate: { stack: aioquic }
    levels: { size: 10GB }
    rows:
      - { what: "Mbit/s, aioquic against quiche", published: { baseline: 2006, candidate: 55 } }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: goodputMbps
    select: *quiche
    baseline: { link: 2.2gbit }
    candidate: { link: 2.6gbit }
    levels: &minute { duration: 1min }
    rows:
      # From Table 4.2.
      - {
          what: "quiche levels off: Mbit/s at 2.6 against 2.2 Gbit/s",
          published: { baseline: 1628, candidate: 1638 },
        }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: goodputMbps
    select: *quiche
    baseline: { link: 3gbit }
    candidate: { link: unshaped }
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s unshaped against shaped to 3 Gbit/s", published: { direction: higher } }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: senderCpuPercent
    select: *quiche
    baseline: { link: 1gbit }
    candidate: { link: 500mbit }
    levels: *minute
    standIn: the server's core also runs the link, whose shaper costs more for each packet once it has to wait
    rows:
      - { what: "quiche, server's CPU % at 500 Mbit/s against 1 Gbit/s", published: { direction: higher } }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: receiverCpuPercent
    select: *quiche
    baseline: { link: 1gbit }
    candidate: { link: 500mbit }
    levels: *minute
    rows:
      - { what: "quiche, client's CPU % at 500 Mbit/s against 1 Gbit/s", published: { direction: higher } }

  - where: Ploch Section 4.2
    study: cores
    metric: goodputMbps
    select: *quiche
    baseline: { placement: one receiver core }
    candidate: { placement: two receiver cores }
    levels: *minute
    leastCores: 2
    said: the server's core is the limit (we take 5%)
    rows:
      - {
          what: "quiche, Mbit/s with two cores at the client against one",
          published: &alike { from: 0.95, to: 1.05 },
        }

  - where: Ploch Fig. 4.6
    study: long-transfers
    metric: goodputMbps
    baseline: &tcp { stack: TCP with TLS }
    candidate: *quiche
    levels: *minute
    standIn: &shared the server's core also runs the link
    rows:
      - { what: "Mbit/s, quiche against TCP, no offloads", published: { baseline: 4000, candidate: 2000 } }

  - where: Ploch Figs. 4.7, 4.8
    study: each-offload
    metric: goodputMbps
    select: { offload: all }
    baseline: *tcp
    candidate: *quiche
    levels: *minute
    standIn: *shared
    rows:
      - { what: "Mbit/s, quiche against TCP, all offloads", published: { baseline: 5745, candidate: 2066 } }

  - where: Ploch Fig. 4.7
    study: each-offload
    metric: goodputMbps
    select: *quiche
    baseline: &none { offload: none }
    candidate: { offload: GRO }
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s with GRO against none", published: { baseline: 1983, candidate: 2063 } }

  - where: Ploch Fig. 4.7
    study: each-offload
    metric: goodputMbps
    select: *quiche
    baseline: *none
    candidate: { offload: GSO }
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s with GSO against none", published: { baseline: 1983, candidate: 2054 } }

  - where: Ploch Fig. 4.7
    study: each-offload
    metric: goodputMbps
    select: *quiche
    baseline: *none
    candidate: { offload: all }
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s with both against none", published: { baseline: 1983, candidate: 2066 } }

  - where: Ploch Fig. 4.8
    study: each-offload
    metric: goodputMbps
    select: *tcp
    baseline: *none
    candidate: { offload: GSO }
    levels: *minute
    said: little to no impact (we take 5%)
    standIn: today's TCP builds trains with GSO off too
    rows:
      - { what: "TCP, Mbit/s with GSO against none", published: *alike }

  - where: Ploch Fig. 4.8
    study: each-offload
    metric: receiverCpuPercent
    select: *tcp
    baseline: *none
    candidate: { offload: GRO }
    levels: *minute
    said: lower by roughly 10%
    rows:
      - { what: "TCP, client's CPU % with GRO against none", published: { direction: lower } }

  - where: Ploch Fig. 4.8
    study: each-offload
    metric: goodputMbps
    select: *tcp
    baseline: *none
    candidate: { offload: TSO }
    levels: *minute
    standIn: &card the server's core cuts the trains, where a card would
    rows:
      - { what: "TCP, Mbit/s with TSO against none", published: { ratio: 1.11 } }

  - where: Ploch Fig. 4.8
    study: each-offload
    metric: goodputMbps
    select: *tcp
    baseline: *none
    candidate: { offload: all }
    levels: *minute
    standIn: *card
    rows:
      - { what: "TCP, Mbit/s with all offloads against none", published: { ratio: 1.4 } }

  - where: Ploch Fig. 4.9
    study: windows
    metric: goodputMbps
    baseline: &open { quiche.streamWindow: 100MB }
    candidate: { quiche.streamWindow: 16kB }
    levels: *minute
    standIn: 16 kB for 12.5 kB; the lab's round trip for a cable's
    rows:
      - {
          what: "quiche, Mbit/s with the least window against 100 MB",
          published: { baseline: 2000, candidate: 600 },
        }

  - where: Ploch Fig. 4.9
    study: windows
    metric: goodputMbps
    baseline: *open
    candidate: { quiche.streamWindow: 125kB }
    levels: *minute
    said: reaches the ceiling (we take 5%)
    standIn: the lab's round trip for a cable's
    rows:
      - { what: "quiche, Mbit/s with a window of 125 kB against 100 MB", published: *alike }

  - where: Ploch Fig. 4.9
    study: windows
    metric: senderCpuPercent
    baseline: { quiche.streamWindow: 62.5kB }
    candidate: { quiche.streamWindow: 37.5kB }
    levels: *minute
    said: a local peak
    rows:
      - {
          what: "quiche, server's CPU % with a window of 37.5 against 62.5 kB",
          published: { direction: higher },
        }

  - where: Ploch Fig. 4.10
    study: ciphers
    metric: goodputMbps
    select: *quiche
    baseline: &aes { crypto: AES-256 }
    candidate: &chacha { crypto: ChaCha20 }
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s with ChaCha20 against AES-256", published: { baseline: 850, candidate: 850 } }

  - where: Ploch Fig. 4.10
    study: ciphers
    metric: goodputMbps
    select: *quiche
    baseline: *aes
    candidate: &software { crypto: AES-256 in software }
    levels: *minute
    rows:
      - {
          what: "quiche, Mbit/s with AES in software against hardware",
          published: { baseline: 850, candidate: 630 },
        }

  - where: Ploch Fig. 4.11
    study: ciphers
    purpose: profile
    metric: senderCryptoNsPerByte
    select: *quiche
    baseline: *chacha
    candidate: *software
    levels: *minute
    said: 5 points more of the CPU
    rows:
      - {
          what: "server's crypto, ns a byte, AES in software against ChaCha20",
          published: { direction: higher },
        }

  - where: Ploch Fig. 4.11
    study: ciphers
    purpose: profile
    metric: receiverCryptoNsPerByte
    select: *quiche
    baseline: *chacha
    candidate: *software
    levels: *minute
    said: 8 points more of the CPU
    rows:
      - {
          what: "client's crypto, ns a byte, AES in software against ChaCha20",
          published: { direction: higher },
        }

  - where: Ploch Fig. 4.11
    study: ciphers
    purpose: profile
    metric: senderSyscallNsPerByte
    select: *quiche
    baseline: *aes
    candidate: *chacha
    levels: *minute
    said: 10 points more of the CPU
    rows:
      - { what: "server's packet I/O, ns a byte, ChaCha20 against AES-256", published: { direction: higher } }

  - where: Its follow-up, Jaeger et al.
    study: buffers
    metric: goodputMbps
    baseline: { udp-buffer: 104KiB }
    candidate: { udp-buffer: 1040KiB }
    said: the default should be ten times as large
    rows:
      - {
          what: "quiche, Mbit/s with ten times the default UDP buffer",
          select: *quiche,
          published: { direction: higher },
        }
      - {
          what: "nginx and curl, Mbit/s with ten times the default UDP buffer",
          select: { stack: nginx and curl },
          published: { direction: higher },
        }

absolutes:
  - where: Ploch Fig. 4.2
    study: fast-links
    metric: goodputMbps
    select: *quiche
    levels: *minute
    rows:
      - { what: "quiche, Mbit/s at 3 Gbit/s", select: { link: 3gbit }, published: { from: 1650, to: 1700 } }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: senderCpuPercent
    select: *quiche
    levels: *minute
    standIn: *shared
    rows:
      - { what: "server's CPU % at 1 Gbit/s", select: { link: 1gbit }, published: { from: 50, to: 70 } }
      - { what: "server's CPU % at 2 Gbit/s", select: { link: 2gbit }, published: 90 }
      - { what: "server's CPU % at 3 Gbit/s", select: { link: 3gbit }, published: 100 }

  - where: Ploch Fig. 4.2
    study: fast-links
    metric: receiverCpuPercent
    select: *quiche
    levels: *minute
    rows:
      - { what: "client's CPU % at 3 Gbit/s", select: { link: 3gbit }, published: 75 }

  - where: Ploch Fig. 4.3
    study: fast-links
    metric: linkUsePercent
    select: *quiche
    levels: *minute
    rows:
      - { what: "throughput as % of 1 Gbit/s, said to fill it", select: { link: 1gbit }, published: 100 }

  - where: Ploch Table 4.2
    study: fast-links
    metric: goodputMbps
    over: linkMbps
    times: 100
    select: *quiche
    levels: *minute
    rows:
      - { what: goodput as % of 100 Mbit/s, select: { link: 100mbit }, published: 85 }
      - { what: goodput as % of 500 Mbit/s, select: { link: 500mbit }, published: 80 }
      - { what: goodput as % of 1 Gbit/s, select: { link: 1gbit }, published: 84 }
      - { what: goodput as % of 1.5 Gbit/s, select: { link: 1.5gbit }, published: 80 }
      - { what: goodput as % of 2 Gbit/s, select: { link: 2gbit }, published: 77 }
      - { what: goodput as % of 2.2 Gbit/s, select: { link: 2.2gbit }, published: 74 }
      - { what: goodput as % of 2.4 Gbit/s, select: { link: 2.4gbit }, published: 67 }
      - { what: goodput as % of 2.6 Gbit/s, select: { link: 2.6gbit }, published: 63 }

  - where: Ploch Fig. 4.4
    study: long-transfers
    purpose: profile
    metric: [senderSyscallNsPerByte, senderKernelReceiveNsPerByte]
    # All stages but the lab's link and perf's own counting.
    over:
      &server [
        senderKernelReceiveNsPerByte,
        senderSyscallNsPerByte,
        senderCryptoNsPerByte,
        senderFramingNsPerByte,
        senderAckNsPerByte,
        senderFileNsPerByte,
        senderOtherNsPerByte,
        senderUnattributedNsPerByte,
      ]
    times: 100
    levels: *minute
    standIn: &share a share of the end's CPU time for one of the whole system's activity
    rows:
      - { what: "server, % in packet I/O", select: *quiche, published: 30 }

  - where: Ploch Fig. 4.4
    study: long-transfers
    purpose: profile
    metric: senderCryptoNsPerByte
    over: *server
    times: 100
    levels: *minute
    standIn: *share
    rows:
      - { what: "server, % in crypto", select: *quiche, published: 10 }

  - where: Ploch Fig. 4.4
    study: long-transfers
    purpose: profile
    metric: senderFileNsPerByte
    over: *server
    times: 100
    levels: *minute
    standIn: *share
    rows:
      - { what: "server, % in file I/O", select: *quiche, published: 5 }

  # The receiver's stage of ACKs holds its sendmsg.
  - where: Ploch Fig. 4.4
    study: long-transfers
    purpose: profile
    metric: [receiverSyscallNsPerByte, receiverKernelReceiveNsPerByte, receiverAckNsPerByte]
    # All stages but the lab's link and perf's own counting.
    over:
      &client [
        receiverKernelReceiveNsPerByte,
        receiverSyscallNsPerByte,
        receiverCryptoNsPerByte,
        receiverFramingNsPerByte,
        receiverAckNsPerByte,
        receiverFileNsPerByte,
        receiverOtherNsPerByte,
        receiverUnattributedNsPerByte,
      ]
    times: 100
    levels: *minute
    standIn: *share
    rows:
      - { what: "client, % in packet I/O", select: *quiche, published: 15 }

  - where: Ploch Fig. 4.4
    study: long-transfers
    purpose: profile
    metric: receiverFileNsPerByte
    over: *client
    times: 100
    levels: *minute
    standIn: memory for a disk
    rows:
      - { what: "client, % in file I/O", select: *quiche, published: 10 }

  # Milliseconds over seconds, as a percentage.
  - where: Ploch Fig. 4.4
    study: fast-links
    metric: quicheSenderProcessMs
    over: senderCpuS
    times: 0.1
    select: *quiche
    levels: *minute
    standIn: ours includes decrypting the ACKs
    rows:
      - { what: "server, % on ACKs at 500 Mbit/s", select: { link: 500mbit }, published: 15 }
      - { what: "server, % on ACKs at 1 Gbit/s", select: { link: 1gbit }, published: 5 }
      - { what: "server, % on ACKs, unshaped", select: { link: unshaped }, published: 2.5 }

  - where: Ploch Fig. 4.6
    study: long-transfers
    metric: senderCpuPercent
    levels: *minute
    standIn: *shared
    rows:
      - { what: "TCP, server's CPU %", select: *tcp, published: 100 }
      - { what: "quiche, server's CPU %", select: *quiche, published: 100 }

  - where: Ploch Table 4.3
    study: long-transfers
    metric: senderKernelCpuS
    over: senderCpuS
    times: 100
    levels: *minute
    standIn: *shared
    rows:
      - { what: "TCP, server's % in the kernel", select: *tcp, published: 71 }
      - { what: "quiche, server's % in the kernel", select: *quiche, published: 52 }

  - where: Ploch Table 4.3
    study: long-transfers
    metric: receiverKernelCpuS
    over: receiverCpuS
    times: 100
    levels: *minute
    standIn: &thread ours includes the kernel's receive thread
    rows:
      - { what: "TCP, client's % in the kernel", select: *tcp, published: 51 }
      - { what: "quiche, client's % in the kernel", select: *quiche, published: 42 }

  - where: Ploch Figs. 4.7, 4.8
    study: each-offload
    metric: receiverCpuPercent
    levels: *minute
    standIn: *thread
    rows:
      - {
          what: "quiche, client's CPU %, no offloads",
          select: { stack: quiche, offload: none },
          published: 70,
        }
      - {
          what: "TCP, client's CPU % with TSO",
          select: { stack: TCP with TLS, offload: TSO },
          published: 100,
        }

  - where: Ploch Figs. 4.7, 4.8
    study: each-offload
    metric: senderCpuPercent
    levels: *minute
    standIn: *card
    rows:
      - { what: "TCP, server's CPU % with TSO", select: { stack: TCP with TLS, offload: TSO }, published: 72 }

  - where: Ploch Fig. 4.9
    study: windows
    metric: goodputMbps
    levels: *minute
    rows:
      - { what: Mbit/s with a window of 125 kB, select: { quiche.streamWindow: 125kB }, published: 2000 }

  - where: Ploch Fig. 4.9
    study: windows
    metric: senderCpuPercent
    levels: *minute
    rows:
      - {
          what: "server's CPU % with a window of 25 kB",
          select: { quiche.streamWindow: 25kB },
          published: 70,
        }
      - {
          what: "server's CPU % with a window of 125 kB",
          select: { quiche.streamWindow: 125kB },
          published: 100,
        }

  - where: Ploch Fig. 4.10
    study: ciphers
    metric: senderCpuPercent
    select: *quiche
    levels: *minute
    rows:
      - { what: "server's CPU % with AES-256", select: *aes, published: 75 }
      - { what: "server's CPU % with ChaCha20", select: *chacha, published: 75 }

  - where: Ploch Fig. 4.11
    study: ciphers
    purpose: profile
    metric: senderCryptoNsPerByte
    over: *server
    times: 100
    select: *quiche
    levels: *minute
    standIn: *share
    rows:
      - { what: "server, % in crypto with AES-256", select: *aes, published: 5 }

  - where: Ploch Fig. 4.11
    study: ciphers
    purpose: profile
    metric: receiverCryptoNsPerByte
    over: *client
    times: 100
    select: *quiche
    levels: *minute
    standIn: *share
    rows:
      - { what: "client, % in crypto with AES-256", select: *aes, published: 5 }
