#!/usr/bin/env bash
# Builds the archive, the wheel and the npm packages for this machine's platform, into dist/.
set -euo pipefail
umask 022

readonly OLDEST_GLIBC=2.28
readonly OLDEST_MACOS=11.0

usage() {
    cat <<EOF
Usage: scripts/package.sh [--binary FILE]

Replaces dist/ with an archive, a wheel and two npm packages, for this machine's platform.

  --binary FILE  Pack this build of intel-query, and compile nothing
EOF
}

fail() {
    echo "package.sh: $*" >&2
    exit 1
}

# Sets the names that Rust, npm and Python have for this machine's platform.
name_platform() {
    triple=$(rustc --print host-tuple)
    case $triple in
    x86_64-unknown-linux-gnu) os=linux cpu=x64 wheel_cpu=x86_64 ;;
    aarch64-unknown-linux-gnu) os=linux cpu=arm64 wheel_cpu=aarch64 ;;
    x86_64-apple-darwin) os=darwin cpu=x64 wheel_cpu=x86_64 ;;
    aarch64-apple-darwin) os=darwin cpu=arm64 wheel_cpu=arm64 ;;
    *) fail "there are no packages for $triple; use \`cargo install --locked --path .\`" ;;
    esac
}

install_tools() {
    "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement "scripts/release/$1"
}

compile() {
    local options=(--release --locked --bin intel-query)
    if [ "$os" = linux ]; then
        # Zig links against the symbols of an old glibc, whichever one this machine has.
        install_tools requirements-zig.txt
        PATH=$tools/bin:$PATH cargo zigbuild "${options[@]}" --target "$triple.$OLDEST_GLIBC"
    else
        MACOSX_DEPLOYMENT_TARGET=$OLDEST_MACOS cargo build "${options[@]}" --target "$triple"
    fi
    binary=$target_dir/$triple/release/intel-query
}

# Prints the oldest glibc that the binary runs on, or the oldest that we support if that is later.
needed_glibc() {
    local versions
    versions=$(readelf --wide --version-info "$binary" | sed -n 's/.*Name: GLIBC_\([0-9][0-9.]*\).*/\1/p')
    printf '%s\n' "$OLDEST_GLIBC" "$versions" | sort --version-sort | tail -n 1
}

# A manylinux wheel may count only on the libraries that every such system has.
check_libraries() {
    local library
    for library in $(readelf --wide --dynamic "$binary" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
        case $library in
        ld-linux* | libc.so.6 | libdl.so.2 | libgcc_s.so.1 | libm.so.6 | libpthread.so.0 | librt.so.1) ;;
        *) fail "the binary needs $library, which not every Linux has; link it statically" ;;
        esac
    done
}

# Sets the wheel's platform tag, which must promise no older system than the binary runs on.
check_binary() {
    local found glibc
    found=$("$binary" --version) || fail "$binary does not run on this machine; give a build for $triple"
    [ "$found" = "intel-query $version" ] ||
        fail "$binary is not intel-query $version; give a build of this checkout"
    if [ "$os" = darwin ]; then
        wheel_platform=macosx_${OLDEST_MACOS/./_}_$wheel_cpu
        return
    fi
    check_libraries
    glibc=$(needed_glibc)
    if [ "$glibc" != "$OLDEST_GLIBC" ]; then
        [ -n "$given" ] || fail "the binary needs glibc $glibc, but must run on $OLDEST_GLIBC; see \`readelf --dyn-syms $binary\`"
        echo "package.sh: these packages need glibc $glibc, as the given binary does" >&2
    fi
    wheel_platform=manylinux_${glibc/./_}_$wheel_cpu
}

gather_licences() {
    mkdir "$stage/licences"
    cp LICENSE-APACHE LICENSE-MIT "$stage/licences"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$stage/licences/RUST-LIBRARY.html"
    local options=(--target "$triple")
    if [ "$os" = linux ] && [ -z "$given" ]; then
        options+=(--with-zig)
    fi
    "$tools/bin/python" scripts/release/licences.py "${options[@]}" >"$stage/licences/THIRD-PARTY.txt"
}

# The archive is laid out as a prefix such as ~/.local is, so unpacking it there installs it.
pack_archive() {
    local name=intel-query-$version-$triple
    local share=$stage/$name/share
    mkdir -p "$stage/$name/bin" "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc}
    cp "$program" "$stage/$name/bin"
    "$program" completions bash >"$share/bash-completion/completions/intel-query"
    "$program" completions zsh >"$share/zsh/site-functions/_intel-query"
    "$program" completions fish >"$share/fish/vendor_completions.d/intel-query.fish"
    "$program" --human man "$share/man/man1"
    cp -R "$stage/licences" "$share/doc/intel-query"
    cp README.md "$share/doc/intel-query"

    local owner=(--owner=0 --group=0)
    if [ "$os" = darwin ]; then
        owner=(--uid 0 --gid 0 --no-mac-metadata --no-xattrs)
    fi
    # It lists no folders, so that unpacking changes the mode of none that is there.
    (cd "$stage" && find "$name" -type f | sort | tar "${owner[@]}" --numeric-owner -czf "dist/$name.tar.gz" -T -)
}

pack_wheel() {
    INTEL_WHEEL_BINARY=$program INTEL_WHEEL_LICENCES=$stage/licences INTEL_WHEEL_PLATFORM=$wheel_platform \
        "$tools/bin/hatchling" build --target wheel --directory "$stage/dist" >/dev/null
}

pack_npm() {
    local launcher=$stage/npm-launcher
    cp -R npm/intel-query "$launcher"
    cp LICENSE-APACHE LICENSE-MIT README.md "$launcher"
    sed "s/\"0.0.0\"/\"$version\"/" npm/intel-query/package.json >"$launcher/package.json"

    local platform=$stage/npm-platform
    cp -R "$stage/licences" "$platform"
    mkdir "$platform/bin"
    cp "$program" "$platform/bin"
    cat >"$platform/package.json" <<EOF
{
  "name": "intel-query-$os-$cpu",
  "version": "$version",
  "description": "The intel-query binary for $triple",
  "license": "MIT OR Apache-2.0",
  "os": ["$os"],
  "cpu": ["$cpu"],
  "preferUnplugged": true
}
EOF
    if [ "$os" = linux ]; then
        (cd "$platform" && npm pkg set 'libc[0]=glibc')
    fi
    npm pack --loglevel error --pack-destination "$stage/dist" "$launcher" "$platform" >/dev/null
}

given=
if [ $# = 2 ] && [ "$1" = --binary ]; then
    if [ ! -f "$2" ] || [ ! -x "$2" ]; then
        fail "\`$2\` is no program; give the path of an intel-query binary"
    fi
    given=$(cd "$(dirname -- "$2")" && pwd)/$(basename -- "$2")
elif [ "$*" = --help ]; then
    usage
    exit
elif [ $# != 0 ]; then
    usage >&2
    exit 2
fi

cd "$(dirname "$0")/.."
for command in cargo npm python3 strip; do
    command -v "$command" >/dev/null || fail "\`$command\` is not on the PATH; install it"
done
name_platform
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
target_dir=$(cargo metadata --format-version 1 --no-deps |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["target_directory"])')
tools=$target_dir/package-tools
python3 -m venv "$tools"
install_tools requirements.txt

binary=$given
[ -n "$binary" ] || compile
check_binary

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"
program=$stage/intel-query
install -m 755 "$binary" "$program"
[ -z "$given" ] || strip "$program"

gather_licences
pack_archive
pack_wheel
pack_npm

rm -rf dist
mv "$stage/dist" dist
ls -l dist
