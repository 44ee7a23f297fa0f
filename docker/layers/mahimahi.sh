# shellcheck shell=sh
# For the benchmarks alone. Debian 12 is the last release that has it.
sed -n 's/ trixie main$/ bookworm main/p' /etc/apt/sources.list >/etc/apt/sources.list.d/bookworm.list
