name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - name: Keep the fixtures' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Lint, type-check and test
        if: runner.os != 'Windows'
        run: make test
      - name: Test the indexer, the providers and stdio
        if: runner.os == 'Windows'
        shell: bash
        run: |
          python -m pip install -c constraints.txt -e '.[dev]'
          xargs python -m pytest -n auto -q < .ci/windows-tests
