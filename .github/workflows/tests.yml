name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    # Debian's Chromium is an ordinary package; Ubuntu's is a snap.
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
