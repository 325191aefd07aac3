name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed; by default the run's id
      time:
        description: How long each shard fuzzes; at most 5h
        default: 30m

permissions:
  contents: read

# Two nights at once would each save a corpus without the other's inputs.
concurrency: nightly

env:
  NIGHTLY_SEED: ${{ inputs.seed || github.run_id }}
  NIGHTLY_TIME: ${{ inputs.time }}

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { mode: seeded, shard: 1, of: 4 }
          - { mode: seeded, shard: 2, of: 4 }
          - { mode: seeded, shard: 3, of: 4 }
          - { mode: seeded, shard: 4, of: 4 }
          - { mode: guided, shard: 1, of: 2 }
          - { mode: guided, shard: 2, of: 2 }
          - { mode: inject, shard: 1, of: 2 }
          - { mode: inject, shard: 2, of: 2 }
          - { mode: mutate, shard: 1, of: 3 }
          - { mode: mutate, shard: 2, of: 3 }
          - { mode: mutate, shard: 3, of: 3 }
    runs-on: ubuntu-latest
    env:
      NIGHTLY_MODE: ${{ matrix.mode }}
      SHARD: ${{ matrix.shard }}/${{ matrix.of }}
      CORPUS: fuzz-out/guided-${{ matrix.shard }}/guided
      # A cache cannot be overwritten, so each try saves its own and the next takes the newest.
      CORPUS_KEY: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Restore the corpus
        if: matrix.mode == 'guided'
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.CORPUS }}
          key: ${{ env.CORPUS_KEY }}
          restore-keys: corpus-${{ matrix.shard }}-
      - name: Run the shard
        id: shard
        run: scripts/nightly shard "$SHARD"
        # Short of the job's six hours, so that the steps below still run.
        timeout-minutes: 330
      - name: Keep the corpus, after a red night too
        if: always() && matrix.mode == 'guided' && steps.shard.outcome != 'skipped'
        uses: actions/cache/save@v5
        with:
          path: ${{ env.CORPUS }}
          key: ${{ env.CORPUS_KEY }}
      - name: Upload the report and the findings
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.mode }}-${{ matrix.shard }}
          path: |
            fuzz-out/reports/*.json
            fuzz-out/*/*.txtar
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: fuzz-out
      - run: scripts/nightly merge seeded guided inject mutate
      - name: Upload the merged reports and all the findings
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: night
          path: |
            fuzz-out/*.json
            fuzz-out/*/*.txtar
          overwrite: true
