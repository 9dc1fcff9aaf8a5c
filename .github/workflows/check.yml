name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      # A repository variable: the index or mirror that has the CPU torch wheel, which the Linux job needs.
      TORCHRIG_VENDOR_INDEX: ${{ vars.TORCHRIG_VENDOR_INDEX }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/releases takes earlier releases from the history.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The Slurm rig and the tests that act as a second user need root.
      - if: runner.os == 'Linux'
        run: sudo --preserve-env env "PATH=$PATH" bash .ci/run
      - if: runner.os == 'Windows'
        run: python scripts/check.py
