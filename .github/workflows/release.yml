name: Release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Cargo.toml names this version and this repository
        run: |
          grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -Fx "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml
      - run: make prepublish
  build:
    needs: [ci, gate]
    strategy:
      matrix:
        include:
          # zig links against glibc 2.17, so that the binary also runs on systems older than the runner.
          - { os: ubuntu-24.04, flags: --zig }
          - { os: ubuntu-24.04-arm, flags: --zig }
          - { os: macos-15, flags: "" }
          - { os: macos-15-intel, flags: "" }
          - { os: windows-2025, flags: "" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "maturin[zig]>=1.10,<2"
      - run: cargo xtask dist --for-registry ${{ matrix.flags }}
      - name: The wheel's binary passes this project's gate
        run: |
          pip install --no-index --find-links target/dist mustcov
          mustcov check
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.os }}
          path: target/dist
  publish:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write # the three registries trust this workflow
    env:
      # npm and crates.io trust a workflow only for a package that exists, so the first release needs their tokens.
      HAS_CARGO_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          path: target/artifacts
      - name: Gather the files
        # Every platform has made the same npm launcher.
        run: |
          mkdir target/dist target/wheels
          for folder in target/artifacts/*; do cp "$folder"/* target/dist; done
          cp target/dist/*.whl target/wheels
      - name: GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: bash packaging/publish.sh github
      - name: Python
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/wheels
          skip-existing: true
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          [ -z "$NPM_TOKEN" ] || npm config set "$(npm config get registry | cut -d: -f2-):_authToken" "$NPM_TOKEN"
          bash packaging/publish.sh npm
      - id: cargo
        if: env.HAS_CARGO_TOKEN != 'true'
        uses: rust-lang/crates-io-auth-action@v1
      - name: Cargo
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN || steps.cargo.outputs.token }}
        run: bash packaging/publish.sh cargo
