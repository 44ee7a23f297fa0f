# The servers alone, for a phone or another machine that knows this one as 192.168.1.20:
#   QUICGAP_NAME=192.168.1.20 docker compose --file docker/compose.yaml up
name: quicgap

services:
  serve:
    image: quicgap
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: serve --name ${QUICGAP_NAME:-localhost} --port ${QUICGAP_PORT:-443} ${QUICGAP_SERVE:- }
    ports:
      - ${QUICGAP_PORT:-443}:${QUICGAP_PORT:-443}/tcp
      - ${QUICGAP_PORT:-443}:${QUICGAP_PORT:-443}/udp
    # bubblewrap needs namespaces and mounts to enter the toolbox.
    privileged: true
    volumes:
      - cache:/var/cache/quicgap
      - ${QUICGAP_FOLDER:-..}:/work:ro

volumes:
  cache:
    name: quicgap
