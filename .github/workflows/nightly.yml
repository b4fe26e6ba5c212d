name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shards:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      SHARD: ${{ matrix.shard }}/4
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      # The run's id is the same for all shards, and new each night even if the commit is not.
      - run: cargo xtask check --seed "$GITHUB_RUN_ID" --shard "$SHARD" --time 20m --junit check.xml
      - run: cargo xtask exhaust --cells 12 --shard "$SHARD" --junit exhaust.xml
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-shard-${{ matrix.shard }}
          path: |
            gridcheck-failures
            *.xml

  fuzz:
    strategy:
      fail-fast: false
      matrix:
        target: [thief, wind, readers]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo fuzz --version || cargo install cargo-fuzz --locked
      # A cache never changes, so each run saves a new one and restores the latest.
      - uses: actions/cache@v4
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: libfuzzer-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: libfuzzer-${{ matrix.target }}-
      - run: cargo xtask fuzz ${{ matrix.target }} --time 20m --jobs "$(nproc)" --junit fuzz.xml
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-fuzz-${{ matrix.target }}
          include-hidden-files: true
          path: |
            gridcheck-failures
            fuzz.xml
