# Tests on five platforms, and builds a wheel for each. It has been linted, and never run.
name: build
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, windows-11-arm, macos-latest, macos-15-intel, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.100"
      - run: cargo test --locked
      - run: python -m pip wheel ./packaging --wheel-dir dist
      - run: python -m pip install --no-index --find-links dist thonny-tic-tac-toe
      - run: tic-tac-toe check python/window_game.py
      - run: tic-tac-toe check --console python/console_game.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
