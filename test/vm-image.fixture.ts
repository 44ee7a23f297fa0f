import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GUEST_PREFIX, guestLayer, qemuLayer } from "../harness/lab/vm/layers.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { layerPath } from "../harness/toolbox/layer.js";
import { BINARY, layer as nginxLayer } from "../servers/nginx/nginx.js";
import { newFolder } from "./quicgap.fixture.js";

// It knows nothing of quicgap but the contract. The kernel turns the command line's NAME=VALUE into variables.
const SERVE = `#!/bin/busybox sh
set -e
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
for module in $(cat /modules/order); do insmod /modules/$module; done
ip link set eth0 up
udhcpc -i eth0 -f -q -T 1 -t 30 -s /lease
mkdir /9p /virtiofs /tmp
mount -t 9p -o trans=virtio fs0 /9p
mount -t virtiofs myfs /virtiofs
cp -r /virtiofs/www /www
if [ "$protocol" = h3 ]; then kind=quic; else kind=ssl; fi
# A few bytes, in the middle of a file, and over one protocol.
if [ "$protocol" = "$spoil" ]; then printf 'quicgap' | dd of="$(ls /www/*)" bs=1 seek=500000 conv=notrunc; fi
cat >/nginx.conf <<END
daemon off;
master_process off;
user root root;
pid /tmp/pid;
events {}
http {
  access_log off;
  client_body_temp_path /tmp; proxy_temp_path /tmp; fastcgi_temp_path /tmp; uwsgi_temp_path /tmp; scgi_temp_path /tmp;
  server {
    listen $address:443 $kind;
    http2 on;
    ssl_certificate /9p/certs/cert.pem;
    ssl_certificate_key /9p/certs/priv.key;
    root /www;
  }
}
END
echo "serving $protocol as $name"
exec ${BINARY} -e stderr -c /nginx.conf
`;

const LEASE = `#!/bin/sh
[ "$1" = bound ] || exit 0
ip address add "$ip/$mask" dev eth0
ip route add default via "$router"
`;

function inLayer(layer, argv, mountFlags = []) {
  const [program, ...args] = enterLayer({ layer, argv }, mountFlags);
  return execFileSync(program, args, { maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "pipe"] });
}

export const kernel = () => join(layerPath(guestLayer), GUEST_PREFIX, "vmlinuz");

export const ARGUMENTS =
  "console=ttyS0 quiet panic=-1 no_timer_check rdinit=/serve address={{address}} protocol={{protocol}} name={{hostname}}";

/** An initial RAM disk that makes Debian's kernel an appliance with nginx. */
export function buildInitrd() {
  const [root, path] = [newFolder(), join(newFolder(), "nginx,1.cpio")];
  const libraries = inLayer(nginxLayer, ["ldd", BINARY]).toString().match(/\/\S+/g);
  for (const file of [BINARY, ...libraries]) {
    const real = inLayer(nginxLayer, ["realpath", file]).toString().trim();
    mkdirSync(dirname(join(root, file)), { recursive: true });
    copyFileSync(join(layerPath(nginxLayer), real), join(root, file));
  }
  mkdirSync(join(root, "etc"));
  writeFileSync(join(root, "etc/passwd"), "root:x:0:0::/:/bin/sh\n");
  writeFileSync(join(root, "etc/group"), "root:x:0:\n");
  writeFileSync(join(root, "serve"), SERVE, { mode: 0o755 });
  writeFileSync(join(root, "lease"), LEASE, { mode: 0o755 });
  const pack = "cd /content && find . | busybox cpio -o -H newc -R 0:0";
  const own = inLayer(qemuLayer, ["sh", "-c", pack], ["--ro-bind", root, "/content"]);
  // The kernel unpacks one archive after the other. The first has BusyBox and the drivers.
  writeFileSync(
    path,
    Buffer.concat([readFileSync(join(layerPath(guestLayer), GUEST_PREFIX, "initrd")), own]),
  );
  return path;
}

/** A raw disk whose boot sector writes to the serial port and halts. */
export function buildSilentDisk(words) {
  const code = Buffer.from(
    [
      "31c0 8ed8 fc", // xor ax, ax; mov ds, ax; cld
      "be167c baf803", // mov si, 0x7c16; mov dx, 0x3f8
      "ac 84c0 7403", // next: lodsb; test al, al; jz halt
      "ee ebf8", // out dx, al; jmp next
      "f4 ebfd", // halt: hlt; jmp halt
    ]
      .join("")
      .replaceAll(" ", ""),
    "hex",
  );
  const disk = Buffer.alloc(2 ** 20);
  Buffer.concat([code, Buffer.from(`\r\n${words}\r\n`)]).copy(disk);
  disk.writeUInt16LE(0xaa55, 510);
  const path = join(newFolder(), "silent.img");
  writeFileSync(path, disk);
  return path;
}
