name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: scripts/test
      # The other tests' fixtures need Linux: names that differ only in case, /proc, Debian's Chromium.
      - if: runner.os != 'Linux'
        run: scripts/test test/portable test/syntax

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(scripts/run --version)"
      - run: scripts/release --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases"
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
