#!/bin/sh
# Runs intel-query for a caller that must always get an answer it can parse: prints JSON unless
# given --human, and exits 0 even when the binary is missing or crashes. It can be copied anywhere.

unavailable() {
    printf '{"status":"unavailable","reason":"%s","hint":"%s"}\n' "$1" "$2"
    exit 0
}

checkout_binary() {
    script=$0
    while [ -L "$script" ]; do
        link=$(readlink "$script")
        case $link in
            /*) script=$link ;;
            *) script=$(dirname "$script")/$link ;;
        esac
    done
    printf '%s\n' "$(dirname "$script")/../target/release/intel-query"
}

if [ -n "${INTEL_QUERY_BIN:-}" ]; then
    binary=$(command -v "$INTEL_QUERY_BIN")
    hint="point INTEL_QUERY_BIN at the binary, or unset it"
else
    binary=$(command -v intel-query)
    # This script may itself be on PATH under the binary's name.
    if [ -z "$binary" ] || cmp -s "$binary" "$0"; then
        binary=$(checkout_binary 2>/dev/null)
    fi
    hint="run 'cargo install --path .' in its checkout, or set INTEL_QUERY_BIN"
fi
if [ ! -f "$binary" ] || [ ! -x "$binary" ]; then
    unavailable "the intel-query binary was not found" "$hint"
fi

# Only an answer in JSON is held back and checked. All else streams through.
verb='' is_value='' is_checked=yes
for word in "$@"; do
    if [ -n "$is_value" ]; then
        is_value=''
        continue
    fi
    case $word in
        --) break ;;
        --human | -h | --help | -V | --version) is_checked='' ;;
        --root | --state-dir | --ttl | --timeout | --repo | --limit | --offset) is_value=yes ;;
        -*) ;;
        *) verb=${verb:-$word} ;;
    esac
done
case $verb in
    export | completions | help | mcp | serve | watch | tui | ui) is_checked='' ;;
    stale)
        case " $* " in
            *' --format text '* | *' --format=text '*) is_checked='' ;;
        esac
        ;;
esac

if [ -n "$is_checked" ]; then
    answer=$("$binary" --json "$@")
    status=$?
    case $status:$answer in
        [012]:'{"status":'*'}')
            printf '%s\n' "$answer"
            exit 0
            ;;
    esac
else
    "$binary" --json "$@"
    status=$?
    [ "$status" -gt 2 ] || exit 0
fi
unavailable "intel-query ended with status $status and no answer" "run it directly to see why"
