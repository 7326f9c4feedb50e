#!/usr/bin/env bash
# Fails unless the command in the arguments, an installed intel-query, answers a query and then heals.
set -euo pipefail

repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
cd "$repository"

# Fails unless the callers of `tax` are fresh, and the function $1 is among them.
expect_caller() {
    local answer
    answer=$("${program[@]}" callers tax --root . --json) || true
    if [[ $answer != *'"stale":false'* || $answer != *"\"$1\""* ]]; then
        echo "${program[*]} did not give a fresh answer with $1: $answer" >&2
        exit 1
    fi
}

program=("$@")
printf 'def tax(amount):\n    return amount\n' >rates.py
printf 'from rates import tax\n\ndef bill():\n    return tax(1)\n' >shop.py
expect_caller shop.bill
printf '\ndef refund():\n    return tax(-1)\n' >>shop.py
expect_caller shop.refund
echo "$* answers"
