# The servers alone, for a phone or another machine; see docs/containers.md.
#   docker compose --file docker/compose.yaml up
name: quicgap

services:
  serve:
    image: quicgap
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: serve ${QUICGAP_SERVE:-}
    # The machine's own addresses go into the certificate, and no proxy of the engine's is in the way of UDP.
    network_mode: host
    # bubblewrap needs namespaces and mounts to enter the toolbox.
    privileged: true
    volumes:
      - cache:/var/cache/quicgap
      - ${QUICGAP_FOLDER:-..}:/work:ro

volumes:
  cache:
    name: quicgap
