# A tag such as v0.1.0 makes a release. A run that is started by hand builds and checks everything, and publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      TAG: ${{ github.event_name == 'push' && github.ref_name || '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: python .ci/release/build.py --target "$TARGET" ${TAG:+--tag "$TAG"}
      - name: Install the artifacts without Rust, and run them
        if: ${{ !endsWith(matrix.target, 'musl') }}
        run: python .ci/release/check.py target/dist
      - name: Install the artifacts on Alpine, and run them
        if: endsWith(matrix.target, 'musl')
        run: >
          docker run --rm --volume "$PWD:/project:ro" --workdir /project python:3.13-alpine
          sh -c 'apk add --quiet npm && python .ci/release/check.py target/dist'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [test, build]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      # PyPI and npm trust this workflow, so no token is stored.
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: built
      # Every build has made the files that are the same on all platforms, so later copies replace earlier ones.
      - run: |
          mkdir dist python
          for folder in built/*; do cp "$folder"/* dist; done
          cp dist/*.whl "dist/plangate-${GITHUB_REF_NAME#v}.tar.gz" python
      - name: Publish on GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: python
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Publish on npm
        # The main package is last, so that it never names a platform package that is not there yet.
        run: |
          for package in ./dist/plangate-[a-z]*.tgz ./dist/plangate-[0-9]*.tgz; do
            npm publish "$package"
          done
