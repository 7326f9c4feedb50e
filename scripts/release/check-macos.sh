#!/usr/bin/env bash
# Type-checks and lints the Rust code for macOS, on any system. The arguments go to `cargo clippy`.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=aarch64-apple-darwin
[ -d "$(rustc --print target-libdir --target "$target")" ] || rustup target add "$target"

# The C libraries need Apple's SDK. A check links nothing, so their compiler may do nothing.
export CC_aarch64_apple_darwin=true CXX_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true
cargo clippy --locked --target "$target" "$@" -- -D warnings
