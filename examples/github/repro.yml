# Copy this to .github/workflows/ in a project that has a repro.toml and a golden/ folder.
# Set the repository variables REPRO_GIT_URL (where you cloned repro from) and REPRO_REF (a tag or a commit).
name: repro

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      REPRO_CACHE: /tmp/repro-cache
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false

      - name: Install repro
        env:
          URL: ${{ vars.REPRO_GIT_URL }}
          REF: ${{ vars.REPRO_REF }}
        run: |
          git clone --quiet "$URL" "$RUNNER_TEMP/repro"
          git -C "$RUNNER_TEMP/repro" checkout --quiet "$REF"
          go install -C "$RUNNER_TEMP/repro" .

      # Leave this step out to compute every stage on every push.
      - uses: actions/cache@v4
        with:
          path: /tmp/repro-cache
          key: repro-${{ github.sha }}
          restore-keys: repro-

      - name: Check against the golden files
        run: repro check --format markdown >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the cache small
        run: repro cache gc --max-size 1GB

      - name: Draw the differences
        if: failure()
        run: repro diff golden --format html >diff.html || test -s diff.html

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: repro
          path: |
            out/report.html
            diff.html
