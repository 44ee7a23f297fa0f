# shellcheck shell=sh
# For the benchmarks alone. Debian 11 is the last release that has it.
sed -n 's/ trixie main$/ bullseye main/p' /etc/apt/sources.list >/etc/apt/sources.list.d/bullseye.list
