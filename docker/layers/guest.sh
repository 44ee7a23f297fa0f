# shellcheck shell=sh
# A kernel and an initramfs. Debian's packages are unpacked, not installed, so that no initramfs-tools runs.
cd "$(mktemp -d)" || exit
apt-get update --error-on=any
kernel=$(apt-cache depends linux-image-amd64 | sed -n 's/^ *Depends: //p')
apt-get download busybox-static "$kernel"
dpkg-deb --extract busybox-static_*.deb unpacked
dpkg-deb --extract "$kernel"_*.deb unpacked
install -D unpacked/usr/bin/busybox root/bin/busybox
install -D -m 644 unpacked/boot/vmlinuz-* /opt/guest/vmlinuz
busybox=$PWD/root/bin/busybox

# Each comes after those that it needs.
mkdir root/modules root/dev root/proc root/sys
for module in failover net_failover virtio_net netfs 9pnet 9pnet_virtio 9p tcp_bbr; do
  "$busybox" xzcat "$(find unpacked -name "$module.ko.xz")" >"root/modules/$module"
  echo "$module" >>root/modules/order
done

RUSTFLAGS='-C target-feature=+crt-static' cargo build --locked --release --target x86_64-unknown-linux-gnu \
  --manifest-path "$RECIPE/guest/Cargo.toml" --target-dir built
install built/x86_64-unknown-linux-gnu/release/quicgap-agent root/bin/

cat >root/init <<'END'
#!/bin/busybox sh
set -e
export PATH=/bin
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
while read -r module; do insmod "/modules/$module"; done </modules/order
until [ -e /dev/vport*p1 ]; do usleep 10000; done
ulimit -n 1048576
# This shell stays, to reap orphans. When it ends the kernel panics, and QEMU ends.
quicgap-agent /dev/vport*p1
exit 1
END
chmod +x root/init
(cd root && find . | "$busybox" cpio -o -H newc -R 0:0) >/opt/guest/initrd
