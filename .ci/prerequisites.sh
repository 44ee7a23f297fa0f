# shellcheck shell=bash
# Installs what the linters and the tests need beside the toolbox, and puts a Go on the PATH that can become 1.26.

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)

# The tests start their own daemons, so apt must start none.
apt_install() (
  policy=/usr/sbin/policy-rc.d
  if [ ! -e "$policy" ]; then
    trap '"${as_root[@]}" rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin "$policy"
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
)

# Since 1.21, Go fetches the version that go.mod names through the module proxy.
go_can_switch() {
  [[ "$(GOTOOLCHAIN=local go env GOVERSION 2>/dev/null)" =~ ^go1\.([0-9]+) ]] && [ "${BASH_REMATCH[1]}" -ge 21 ]
}

missing=()
for package in podman runc uidmap podman-compose containernetworking-plugins openssh-server openssh-client slurm-wlm munge iproute2 sudo; do
  [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
command -v shellcheck >/dev/null || missing+=(shellcheck)
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
# bindgen reads C headers with it.
compgen -G '/usr/lib/llvm-*/lib/libclang.so' >/dev/null || missing+=(libclang-dev)

if ! go_can_switch; then
  if command -v micromamba >/dev/null; then
    go_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/quicgap-ci-go
    [ -x "$go_prefix/bin/go" ] || micromamba create --quiet --yes --prefix "$go_prefix" --channel conda-forge go-nocgo=1.26
    PATH=$go_prefix/bin:$PATH
  else
    missing+=(golang-go)
  fi
fi
[ "${#missing[@]}" = 0 ] || apt_install "${missing[@]}"
if ! go_can_switch; then
  echo "error: the tests need Go 1.21 or later on the PATH, or micromamba to install it" >&2
  exit 3
fi
export GOTOOLCHAIN=auto

if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
  rustup component add clippy rustfmt
fi
