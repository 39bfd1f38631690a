name: Packaged app

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: app-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The app needs a C library at least as new as its builder's, hence the older Ubuntu.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install system packages
        if: runner.os == 'Linux'
        run: >-
          sudo python3 -B -c "import start;
          start.install_system_packages({'Xvfb': 'xvfb', 'xdotool': 'xdotool', 'openbox': 'openbox'})"
      - name: Build
        run: python packaging/build.py
      - name: Smoke-test the archive  # with no pytest-qt, whose setting is then unknown
        run: |
          python -m pip install -c constraints.txt pytest
          python -m pytest -W ignore::pytest.PytestConfigWarning packaging/checks/test_app.py
      - uses: actions/upload-artifact@v5
        with:
          name: BanditLab-${{ runner.os }}
          path: dist/BanditLab-*
          compression-level: 0
          if-no-files-found: error
