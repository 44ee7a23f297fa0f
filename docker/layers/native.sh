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
set -- --locked --release --target "$target" --workspace --exclude quicgap-udp-buffer
cargo build "$@"
find "$built" -maxdepth 1 -name 'quicgap-*' -type f -executable -exec install -D -t /opt/quicgap/bin {} +

# The unit tests too, so that `npm test` needs no Rust outside the toolbox.
cargo test "$@" --no-run --message-format json >"$built/tests.json"
sed -n 's/.*"test":true},"features".*"executable":"\([^"]*\)".*/\1/p' "$built/tests.json" |
  xargs install -D -t /opt/quicgap/tests
