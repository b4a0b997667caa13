# Builds and tests the wheels. docs/install.md says what has been run.
name: Wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, triplet: x64-linux }
          - { runner: ubuntu-24.04-arm, triplet: arm64-linux }
          - { runner: windows-2022, triplet: x64-windows-static-md }
          - { runner: macos-15, triplet: arm64-osx }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-vcpkg
      - uses: pypa/cibuildwheel@v3.1.4
        env:
          VCPKG_DEFAULT_TRIPLET: ${{ matrix.triplet }}
          CHECKOUT: ${{ runner.os == 'Linux' && '/project' || github.workspace }}
        with:
          config-file: ci/wheels/cibuildwheel.toml
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.triplet }}
          path: wheelhouse/*.whl

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
