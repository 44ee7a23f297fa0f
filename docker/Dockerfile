# quicgap with the first layers of its toolbox. From the repository's root:
#   docker build --tag quicgap --file docker/Dockerfile .
# The secrets are optional: a mirror's apt options, a CA bundle, Cargo's and npm's configuration.
ARG BASE=debian:13

FROM $BASE AS base
ARG QUICGAP_DEBIAN_MIRROR=
ARG QUICGAP_DEBIAN_SECURITY_MIRROR=
COPY docker/*.sh /usr/src/quicgap/docker/
COPY docker/layers/base.* docker/layers/image.* /usr/src/quicgap/docker/layers/
RUN --mount=type=secret,id=apt --mount=type=secret,id=ca \
    sh /usr/src/quicgap/docker/image-step.sh sh /usr/src/quicgap/docker/image-base.sh

FROM base AS runtime
RUN --mount=type=secret,id=apt --mount=type=secret,id=ca \
    sh /usr/src/quicgap/docker/image-step.sh sh /usr/src/quicgap/docker/provision.sh image

# Only /opt is kept of these layers, and no compiler even in the engine's cache. Others are built when a study needs them.
FROM runtime AS compiled
ARG COMPILED="native nginx"
COPY docker/layers /usr/src/quicgap/docker/layers
COPY native /usr/src/quicgap/native
RUN --mount=type=secret,id=apt --mount=type=secret,id=ca --mount=type=secret,id=cargo \
    sh /usr/src/quicgap/docker/image-step.sh sh -euc 'mkdir /layers; \
      [ -z "$COMPILED" ] || sh /usr/src/quicgap/docker/provision.sh compilers; \
      for layer in $COMPILED; do \
        sh /usr/src/quicgap/docker/provision.sh "$layer"; \
        mkdir -p "/layers/$layer/opt"; \
        mv /opt/* "/layers/$layer/opt"; \
      done' && rm -rf /usr

# Debian's npm is hundreds of packages, which this stage has no need to configure.
FROM runtime AS packages
WORKDIR /app
COPY package*.json ./
RUN --mount=type=secret,id=apt --mount=type=secret,id=ca --mount=type=secret,id=npm \
    sh /usr/src/quicgap/docker/image-step.sh sh -euc 'apt-get update --error-on=any; \
      apt-get install --yes --no-install-recommends --download-only -o Dir::Cache::Archives=/tmp npm; \
      for package in /tmp/*.deb; do dpkg-deb --extract "$package" /; done; \
      npm install --omit=dev --ignore-scripts --no-audit --no-fund'

FROM runtime
COPY --from=base / /usr/lib/quicgap-layers/base
COPY --from=compiled /layers /usr/lib/quicgap-layers
COPY --from=packages /app/node_modules /usr/lib/quicgap/node_modules
COPY . /usr/lib/quicgap
# With the lock file, quicgap would take this for a checkout and install its development packages.
RUN rm -f /usr/lib/quicgap/package-lock.json && ln -s /usr/lib/quicgap/bin/quicgap.js /usr/bin/quicgap
ENV QUICGAP_HOME=/var/cache/quicgap QUICGAP_IMAGE_LAYERS=/usr/lib/quicgap-layers
VOLUME /var/cache/quicgap
WORKDIR /work
# tini passes on Ctrl-C and reaps orphans, which process 1 has to do.
ENTRYPOINT ["tini", "-s", "--", "node", "/usr/lib/quicgap/bin/quicgap.js"]
CMD ["study", "first-look"]
