# The thesis sets Linux against the unikernel OSv. Only its figures for Linux have a counterpart here.
# It measured picoquic and quicly, which the toolbox lacks, so most stand beside another stack's, without a verdict.
source: Jaeseok Huh, "Leveraging Fast I/O of Unikernel in QUIC Protocol" (master's thesis, KAIST, 2020)

setup:
  - {
      what: "Huh: each end",
      published: "Xeon X5650 at 2.67 GHz; one core, but all for 144 clients",
      ours: [cpu, receiver-cores],
    }
  - { what: "Huh: link", published: "10 Gbit/s Ethernet, round trip 0.194 ms", ours: lab }
  - { what: "Huh: system", published: "Ubuntu 18.04, and OSv under KVM", ours: kernel }
  - { what: "Huh: QUIC", published: "picoquic and quicly, draft 29", ours: [quiche, Caddy] }
  - { what: "Huh: TCP", published: Apache 2, ours: nginx }
  - { what: "Huh: rounds", published: 3 and 30, ours: rounds }

notRerun:
  - {
      where: "Huh Figs. 6 to 17, Tables 4 to 9",
      what: "every figure for OSv, and every change from Linux to OSv",
      why: the toolbox has no unikernel; --vm-image takes your own,
    }
  - {
      where: Huh Table 3,
      what: "MsQuic, mvfst, picoquic and quicly, 304 to 1,491 Mbit/s",
      why: the toolbox has none of them; a folder of scripts can bring them in,
    }
  - {
      where: "Huh Tables 1, 2, 4 to 9",
      what: the transport's total and the remaining time,
      why: they are what is left of the rows that are here,
    }
  - {
      where: "Huh Tables 5, 6, 8, 9",
      what: TLS for each request,
      why: "the endpoint does not time it apart, and these studies take no profile",
    }
  - {
      where: Huh Section 4.5,
      what: "quicly's 10 GB, 2,069 Mbit/s",
      why: our sizes end at 2 GB as its charts do; the study implementations has 10 GB,
    }
  - {
      where: Huh Section 4.2,
      what: "iperf over UDP, 9.52 Gbit/s",
      why: our iperf3 reads no more than about 2 Gbit/s of UDP,
    }

figures:
  - where: Huh Table 1
    study: stacks-against-tcp
    metric: senderCpuNsPerByte
    baseline: &tcp { stack: TCP with TLS }
    candidate: &quiche { stack: quiche }
    levels: &large { size: 2GB }
    said: "for each packet: picoquic +216%, quicly +7.2%"
    standIn: quiche for picoquic and quicly; nginx for Apache
    rows:
      - { what: "server's CPU, ns a byte, QUIC against TCP", published: { direction: higher } }

  - where: Huh Table 3
    study: stacks-against-tcp
    metric: goodputMbps
    baseline: *tcp
    candidate: *quiche
    levels: *large
    standIn: nginx for Apache
    rows:
      - { what: "Mbit/s, quiche against TCP", published: { baseline: 1783, candidate: 797 } }

  - where: Huh Figs. 6, 12
    study: small-to-large
    metric: goodputMbps
    select: *quiche
    baseline: { size: 2MB }
    candidate: { size: 2GB }
    said: rises with the size
    standIn: &other quiche for picoquic and quicly
    rows:
      - { what: "Mbit/s of 2 GB against 2 MB", published: { direction: higher } }

absolutes:
  - where: Huh Table 1
    study: stacks-against-tcp
    metric: senderCpuS
    over: wirePackets
    times: 1000000
    levels: *large
    standIn: other stacks; the server's core also runs the link
    rows:
      - { what: "TCP, server's µs a packet", select: *tcp, published: { Apache: 6.0 } }
      - {
          what: "quiche, server's µs a packet",
          select: *quiche,
          published: { picoquic: 18.97, quicly: 6.43 },
        }

  - where: Huh Table 1
    study: stacks-against-tcp
    purpose: profile
    metric: senderCryptoUsPerPacket
    levels: *large
    standIn: other stacks; crypto alone for all of TLS
    rows:
      - { what: "TCP, µs a packet in TLS", select: *tcp, published: { Apache: 1.76 } }
      - { what: "quiche, µs a packet in TLS", select: *quiche, published: { picoquic: 3.76, quicly: 2.02 } }

  - where: Huh Tables 2, 4, 7
    study: stacks-against-tcp
    metric: quicheSenderWriteMs
    over: wirePackets
    times: 1000
    select: *quiche
    levels: *large
    standIn: &link quiche for picoquic and quicly; ours includes the link's work
    rows:
      - { what: "quiche, µs a packet in sendmsg", published: { picoquic: 5.71, quicly: 3.39 } }

  - where: Huh Tables 2, 4, 7
    study: stacks-against-tcp
    metric: quicheSenderReadMs
    over: wirePackets
    times: 1000
    select: *quiche
    levels: *large
    standIn: *other
    rows:
      - { what: "quiche, µs a packet in recvmsg", published: { picoquic: 0.5, quicly: 0.09 } }

  - where: Huh Tables 2, 4, 7
    study: stacks-against-tcp
    metric: quicheSenderProcessMs
    over: wirePackets
    times: 1000
    select: *quiche
    levels: *large
    standIn: &acks quiche for picoquic and quicly; ours includes decrypting
    rows:
      - { what: "quiche, µs a packet on ACKs", published: { picoquic: 0.47, quicly: 0.08 } }

  - where: Huh Table 3
    study: stacks-against-tcp
    metric: goodputMbps
    levels: *large
    standIn: Caddy and curl for quic-go's own programs on loopback
    rows:
      - { what: "Caddy, Mbit/s", select: { stack: Caddy and curl }, published: { quic-go: 470 } }

  - where: Huh Section 4.2
    study: calibration
    metric: goodputMbps
    select: { link: 10gbit }
    standIn: offloads on; the sender's core also runs the link
    rows:
      - { what: "iperf, Mbit/s of TCP", select: { transport: tcp }, published: 9420 }

  - where: Huh Figs. 6, 12
    study: small-to-large
    metric: goodputMbps
    select: *quiche
    standIn: *other
    rows:
      - { what: "quiche, Mbit/s of 200 MB", select: { size: 200MB }, published: { quicly: 1566 } }
      - { what: "quiche, Mbit/s of 2 GB", select: { size: 2GB }, published: { picoquic: 852, quicly: 1784 } }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: many-requests
    metric: handshakeMs
    select: { stack: quiche, size: 1B }
    levels: &many { requests: 100000 }
    standIn: &load quiche for picoquic and quicly; one thread for 144 clients
    rows:
      - {
          what: "1 byte, lasting connections: response time (handshake), ms",
          published: { picoquic: 5.42, quicly: 5.318 },
        }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: new-connections
    metric: handshakeMs
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "1 byte, a connection each: response time (handshake), ms",
          published: { picoquic: 5.42, quicly: 5.318 },
        }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: many-requests
    metric: senderCpuUsPerRequest
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "1 byte, lasting connections: server's µs a request",
          published: { picoquic: 33.01, quicly: 22.6 },
        }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: new-connections
    metric: senderCpuUsPerRequest
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "1 byte, a connection each: server's µs a request",
          published: { picoquic: 33.01, quicly: 22.6 },
        }

  # The bodies' bytes count the requests.
  - where: Huh Figs. 8, 14, Tables 5, 8
    study: many-requests
    metric: quicheSenderWriteMs
    over: bodyBytes
    times: 1000
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *link
    rows:
      - {
          what: "1 byte, lasting connections: µs a request in sendmsg",
          published: { picoquic: 8.83, quicly: 7.65 },
        }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: many-requests
    metric: quicheSenderReadMs
    over: bodyBytes
    times: 1000
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *other
    rows:
      - {
          what: "1 byte, lasting connections: µs a request in recvmsg",
          published: { picoquic: 3.85, quicly: 3.46 },
        }

  - where: Huh Figs. 8, 14, Tables 5, 8
    study: many-requests
    metric: quicheSenderProcessMs
    over: bodyBytes
    times: 1000
    select: { stack: quiche, size: 1B }
    levels: *many
    standIn: *acks
    rows:
      - {
          what: "1 byte, lasting connections: µs a request on ACKs",
          published: { picoquic: 1.5, quicly: 0.48 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: many-requests
    metric: requestsPerS
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "2 kB, lasting connections: requests a second",
          published: { picoquic: 1824.38, quicly: 2204.2 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: new-connections
    metric: requestsPerS
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "2 kB, a connection each: requests a second",
          published: { picoquic: 1824.38, quicly: 2204.2 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: many-requests
    metric: senderCpuUsPerRequest
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "2 kB, lasting connections: server's µs a request",
          published: { picoquic: 65.44, quicly: 39.82 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: new-connections
    metric: senderCpuUsPerRequest
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *load
    rows:
      - {
          what: "2 kB, a connection each: server's µs a request",
          published: { picoquic: 65.44, quicly: 39.82 },
        }

  # The bodies' bytes count the requests.
  - where: Huh Figs. 10, 16, Tables 6, 9
    study: many-requests
    metric: quicheSenderWriteMs
    over: bodyBytes
    times: 2000000
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *link
    rows:
      - {
          what: "2 kB, lasting connections: µs a request in sendmsg",
          published: { picoquic: 22.91, quicly: 13.87 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: many-requests
    metric: quicheSenderReadMs
    over: bodyBytes
    times: 2000000
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *other
    rows:
      - {
          what: "2 kB, lasting connections: µs a request in recvmsg",
          published: { picoquic: 3.58, quicly: 5.74 },
        }

  - where: Huh Figs. 10, 16, Tables 6, 9
    study: many-requests
    metric: quicheSenderProcessMs
    over: bodyBytes
    times: 2000000
    select: { stack: quiche, size: 2kB }
    levels: *many
    standIn: *acks
    rows:
      - {
          what: "2 kB, lasting connections: µs a request on ACKs",
          published: { picoquic: 2.75, quicly: 0.79 },
        }
