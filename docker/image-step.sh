#!/bin/sh
# Runs a step of the Dockerfile with the builder's own network settings, which the image does not keep:
# image-step.sh COMMAND...
set -eu

export APT_CONFIG=/tmp/apt.conf CARGO_HOME=/tmp/cargo npm_config_cache=/tmp/npm DEBIAN_FRONTEND=noninteractive
mkdir -p "$CARGO_HOME"
: >"$APT_CONFIG"
if [ -s /run/secrets/apt ]; then cat /run/secrets/apt >"$APT_CONFIG"; fi
if [ -s /run/secrets/cargo ]; then cat /run/secrets/cargo >"$CARGO_HOME/config.toml"; fi
if [ -s /run/secrets/npm ]; then export npm_config_userconfig=/run/secrets/npm; fi
if [ -s /run/secrets/ca ]; then
  # A copy, since apt downloads as a user who may not read secrets.
  cat /run/secrets/ca >/tmp/ca.crt
  echo 'Acquire::https::CaInfo "/tmp/ca.crt";' >>"$APT_CONFIG"
  export CARGO_HTTP_CAINFO=/tmp/ca.crt NODE_EXTRA_CA_CERTS=/tmp/ca.crt
fi

"$@"
rm -rf /tmp/* /var/lib/apt/lists/*
