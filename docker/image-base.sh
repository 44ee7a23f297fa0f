#!/bin/sh
# Makes of a Debian 13 image what mmdebstrap gives the toolbox, and then the base layer.
set -eu

# shellcheck disable=SC2016 # apt fills it in.
own=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: trixie' | head -n 1)
mirror=${QUICGAP_DEBIAN_MIRROR:-${own%/}}
if [ -z "$own" ]; then
  echo "error: the base image is no Debian 13" >&2
  exit 1
fi
if [ -n "${QUICGAP_DEBIAN_MIRROR:-}" ]; then export SECURITY_MIRROR="${QUICGAP_DEBIAN_SECURITY_MIRROR:-}"; fi
rm -f /etc/apt/sources.list.d/*
echo "deb $mirror trixie main" >/etc/apt/sources.list

apt-get update --error-on=any
apt-get install --yes --no-install-recommends fakeroot
sh "$(dirname "$0")/provision.sh" base
