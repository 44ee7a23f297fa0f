# shellcheck shell=sh
cd "$RECIPE/../native" || exit
CARGO_TARGET_DIR=$(mktemp -d)
export CARGO_TARGET_DIR
target=$(rustc -vV | sed -n 's/^host: //p')

# Static, because the CPU sampler runs outside the toolbox: only there can it see kernel threads.
RUSTFLAGS='-C target-feature=+crt-static' \
  cargo build --locked --release --target "$target" --package quicgap-probes
cargo build --locked --release --package quicgap-udp-buffer

for source in probes/src/bin/*.rs; do
  install -D -t /opt/quicgap/bin "$CARGO_TARGET_DIR/$target/release/$(basename "$source" .rs)"
done
install -D -t /opt/quicgap/lib "$CARGO_TARGET_DIR/release/libquicgap_udp_buffer.so"
