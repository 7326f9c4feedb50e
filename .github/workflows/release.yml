# A tag such as v0.1.0 makes a draft release with the packages of every platform. A run that is
# started by hand only builds and checks them. Nothing is sent to a package registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  packages:
    name: Packages for ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/package.sh
      - run: scripts/release/check-packages.sh
      - name: Ask a query on glibc 2.28
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/checkout:ro" almalinux:8 bash -ec '
            tar -xzf /checkout/dist/*.tar.gz --strip-components=1 -C /usr/local
            /checkout/scripts/release/ask.sh intel-query'
      - name: Keep one copy of the launcher, which is the same on every platform
        if: matrix.platform != 'linux-x64'
        run: rm dist/intel-query-[0-9]*.tgz
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  crates:
    name: Crates, by git and as packages
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/release/check-crates.sh

  draft:
    name: Draft release
    if: github.event_name == 'push'
    needs: [packages, crates]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Attach the packages and their checksums
        working-directory: dist
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum intel* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
