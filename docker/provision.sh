#!/bin/sh
# Turns a Debian 13 tree into toolbox layers: provision.sh LAYER...
# A layer is layers/LAYER.packages, which is installed, and layers/LAYER.sh, which is run first.
set -eu

RECIPE=$(dirname "$(readlink -f "$0")")
export RECIPE DEBIAN_FRONTEND=noninteractive

for layer in "$@"; do
  if [ -f "$RECIPE/layers/$layer.sh" ]; then
    sh -eu "$RECIPE/layers/$layer.sh"
  fi
  if [ -f "$RECIPE/layers/$layer.packages" ]; then
    apt-get update --error-on=any
    sed 's/#.*//' "$RECIPE/layers/$layer.packages" |
      xargs apt-get install --yes --no-install-recommends -o Dpkg::Options::=--force-unsafe-io
    apt-get clean
    rm -rf /var/lib/apt/lists/*
  fi
done
