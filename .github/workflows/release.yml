# Builds both npm packages, tries them with no Rust, and keeps them with the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: scripts/pack packages
      - name: The tag names the packages' version
        if: github.ref_type == 'tag'
        run: ls "packages/lendhand-${GITHUB_REF_NAME#v}.tgz" "packages/lendhand-worker-${GITHUB_REF_NAME#v}.tgz"
      - run: npx vitest run tests/install/package.test.ts
        env:
          LENDHAND_FULL: 1
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages/*.tgz
          if-no-files-found: error
