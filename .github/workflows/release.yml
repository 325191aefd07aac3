name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# Go is the newest patch of its series. Given go.mod, setup-go would take the oldest,
# and the archives would lack every later fix to the standard library.
jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
      - run: scripts/release --verify "$GITHUB_REF_NAME"
      # The first release has nothing to stay compatible with, and is compared with itself.
      - name: Find the release before this one
        run: echo "AGAINST=$(git describe --tags --abbrev=0 --match 'v*' --exclude 'v*-*' HEAD^ || echo HEAD)" >>"$GITHUB_ENV"
      - name: Run the release gate
        run: |
          evidence=$RUNNER_TEMP/evidence
          mkdir "$evidence"
          go run ./cmd/gate release --against "$AGAINST" --out "$evidence/findings" \
            --json "$evidence/release.json" --html "$evidence/release.html" --markdown "$evidence/release.md"
      - name: Show the evidence
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/evidence/release.md" >>"$GITHUB_STEP_SUMMARY"
      - name: Upload the evidence, of a red gate too
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: evidence
          path: ${{ runner.temp }}/evidence
          overwrite: true

  archives:
    needs: gate
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      - run: scripts/release "$GITHUB_REF_NAME"
      - uses: actions/download-artifact@v7
        with:
          name: evidence
          path: evidence
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file evidence/release.md \
            dist/* evidence/release.json evidence/release.html
