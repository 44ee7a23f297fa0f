# shellcheck shell=sh
cd "$RECIPE/../native/capture" || exit
CARGO_TARGET_DIR=$(mktemp -d)
export CARGO_TARGET_DIR
target=$(rustc -vV | sed -n 's/^host: //p')

# Static, so that `quicgap capture` can run it outside the toolbox, on the user's own files.
export RUSTFLAGS='-C target-feature=+crt-static'
built=$CARGO_TARGET_DIR/$target/release
set -- --locked --release --target "$target"
cargo build "$@"
install -D -t /opt/capture/bin "$built/quicgap-capture"

# The unit tests too, so that `npm test` needs no Rust outside the toolbox.
cargo test "$@" --no-run --message-format json >"$built/tests.json"
sed -n 's/.*"test":true},"features".*"executable":"\([^"]*\)".*/\1/p' "$built/tests.json" |
  xargs install -D -t /opt/capture/tests
