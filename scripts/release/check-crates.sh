#!/usr/bin/env bash
# Builds the last commit in each way that cargo's users get it. It compiles the workspace several times.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$checkout" "$scratch/clone"
url=file://$scratch/clone

# The builds share their libraries, and optimise nothing. The folder is new, because cargo would
# take a package that it has built before for the same code, if the version is the same.
export CARGO_TARGET_DIR=$scratch/target
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
unoptimised=(--config 'profile.dev.package."*".opt-level=0')

check_install() {
    cargo install "${unoptimised[@]}" --debug --locked --git "$url" --root "$scratch/installed"
    "$checkout/scripts/release/ask.sh" "$scratch/installed/bin/intel-query"
}

# A program that depends on every crate by its short name.
check_dependent() {
    cargo new --quiet --vcs none "$scratch/dependent"
    cd "$scratch/dependent"
    cp ../clone/Cargo.lock .
    local manifest
    for manifest in ../clone/compat/*/Cargo.toml; do
        echo "$(basename "$(dirname "$manifest")") = { git = \"$url\" }" >>Cargo.toml
    done
    cp ../clone/compat/dependent.rs src/main.rs
    cargo run
}

# Cargo builds each package from its own files, against the packages of the others.
check_package() {
    cd "$scratch/clone"
    cargo package "${unoptimised[@]}" --workspace --locked
}

[ $# != 0 ] || set -- install dependent package
for check; do
    case $check in
    install | dependent | package) "check_$check" ;;
    *)
        echo "Usage: $0 [install] [dependent] [package]" >&2
        exit 2
        ;;
    esac
done
