# shellcheck shell=sh
# Adds the backports, and the security updates that keep the browsers current, beside the tree's mirror.
mirror=$(sed -n 's/^deb \(\[[^]]*\] \)\{0,1\}\([^ ]*\) trixie .*/\2/p' /etc/apt/sources.list | head -n 1)
{
  echo "deb $mirror trixie main"
  echo "deb $mirror trixie-backports main"
  security=${SECURITY_MIRROR-${mirror%/}-security}
  if [ -n "$security" ]; then echo "deb $security trixie-security main"; fi
} >/etc/apt/sources.list

# Debian 13's own curl speaks QUIC through OpenSSL, without UDP GRO; the backport uses ngtcp2.
cat >/etc/apt/preferences.d/curl <<'END'
Package: src:curl src:ngtcp2 src:nghttp3
Pin: release n=trixie-backports
Pin-Priority: 990
END

# No package may start a service.
printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d

# The lab runs programs as this user, and mounts over these places in a read-only tree.
echo 'lab:x:1000:1000::/tmp:/bin/sh' >>/etc/passwd
echo 'lab:x:1000:' >>/etc/group
mkdir -p /scratch /content /opt/quicgap
