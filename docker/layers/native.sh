# shellcheck shell=sh
cd "$RECIPE/../native" || exit
CARGO_TARGET_DIR=$(mktemp -d)
export CARGO_TARGET_DIR
target=$(rustc -vV | sed -n 's/^host: //p')

cargo build --locked --release --package quicgap-udp-buffer
install -D -t /opt/quicgap/lib "$CARGO_TARGET_DIR/release/libquicgap_udp_buffer.so"

# Static, because the CPU sampler runs outside the toolbox: only there can it see kernel threads.
export RUSTFLAGS='-C target-feature=+crt-static'
built=$CARGO_TARGET_DIR/$target/release
cargo build --locked --release --target "$target" --package quicgap-probes
for source in probes/src/bin/*.rs; do
  install -D -t /opt/quicgap/bin "$built/$(basename "$source" .rs)"
done

# The unit tests too, so that `npm test` needs no Rust outside the toolbox.
cargo test --locked --release --target "$target" --package quicgap-probes --lib --no-run
find "$built/deps" -name 'quicgap_probes-*' -type f -executable -exec install -D {} /opt/quicgap/tests/probes ';'
