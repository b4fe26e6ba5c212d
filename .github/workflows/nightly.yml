name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each long step has a time limit below its job's, so that the steps that save its work still run.
jobs:
  shards:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    timeout-minutes: 80
    env:
      NUMBER: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      # The run's id is the same for all shards, and new each night even if the commit is not.
      - run: cargo xtask check --seed "$GITHUB_RUN_ID" --shard "$NUMBER/4" --time 20m --json >"check-$NUMBER.json"
        timeout-minutes: 35
      - if: ${{ !cancelled() }}
        run: cargo xtask exhaust --cells 12 --shard "$NUMBER/4" --json >"exhaust-$NUMBER.json"
        timeout-minutes: 35
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: run-shard-${{ matrix.shard }}
          path: |
            gridcheck-failures
            *.json

  fuzz:
    strategy:
      fail-fast: false
      matrix:
        target: [thief, wind, readers, descriptions, statements]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      NAME: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: cargo fuzz --version || cargo install cargo-fuzz --locked
      # A cache never changes, so each run saves a new one and restores the latest. Saving is a step
      # of its own, since the combined action saves only when the job succeeds.
      - id: corpus
        uses: actions/cache/restore@v5
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: libfuzzer-${{ matrix.target }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: libfuzzer-${{ matrix.target }}-
      - run: cargo xtask fuzz "$NAME" --time 20m --jobs "$(nproc)" --json >"fuzz-$NAME.json"
        timeout-minutes: 45
      - if: ${{ always() && steps.corpus.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: ${{ steps.corpus.outputs.cache-primary-key }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: run-fuzz-${{ matrix.target }}
          include-hidden-files: true
          path: |
            gridcheck-failures
            *.json

  installs:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: .ci/nightly

  report:
    needs: [shards, fuzz]
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v8
        with:
          pattern: run-*
          merge-multiple: true
          path: night
      - run: cargo xtask report night/*.json --html night/report.html --junit night/report.xml --markdown "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report
          include-hidden-files: true
          path: night
