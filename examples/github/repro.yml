# This belongs in .github/workflows/ of a project that has a repro.toml and a golden/ folder. Fill in `env` below.
name: repro

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# These are not repository variables, because GitHub hides those from pull requests that come from forks.
env:
  REPRO_GIT_URL: "" # where you cloned repro from
  REPRO_REF: "" # a tag or a commit

defaults:
  run:
    shell: bash # with pipefail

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
        run: |
          {
            : "${REPRO_GIT_URL:?fill it in at the top of the workflow}" "${REPRO_REF:?fill it in at the top of the workflow}"
            git clone --quiet "$REPRO_GIT_URL" "$RUNNER_TEMP/repro"
            git -C "$RUNNER_TEMP/repro" checkout --quiet "$REPRO_REF"
            go install -C "$RUNNER_TEMP/repro" .
          } 2>&1 | tee "$RUNNER_TEMP/log"

      # For your own stages: Python's packages come from requirements.txt, and R's from renv.lock.
      - uses: actions/setup-python@v5
        if: hashFiles('requirements.txt') != ''
        with:
          python-version: "3.12"
          cache: pip

      - name: Install Python's packages
        if: hashFiles('requirements.txt') != ''
        run: |
          python3 -m pip install --quiet -r requirements.txt 2>&1 | tee "$RUNNER_TEMP/log"

      - uses: r-lib/actions/setup-r@v2
        if: hashFiles('renv.lock', '**/*.R') != ''
        with:
          r-version: ${{ hashFiles('renv.lock') != '' && 'renv' || 'release' }}
          use-public-rspm: true

      - uses: r-lib/actions/setup-renv@v2
        if: hashFiles('renv.lock') != ''

      # Leave this step out to compute every stage on every push.
      - uses: actions/cache@v4
        with:
          path: /tmp/repro-cache
          key: repro-${{ github.sha }}
          restore-keys: repro-

      - name: Check against the golden files
        id: check
        run: |
          status=0
          { repro check --format markdown >>"$GITHUB_STEP_SUMMARY"; } 2>&1 | tee "$RUNNER_TEMP/log" || status=$?
          echo "status=$status" >>"$GITHUB_OUTPUT"
          exit "$status"

      - name: Keep the cache small
        run: repro cache gc --max-size 1GB

      - name: Draw the differences
        if: failure() && steps.check.outputs.status == '1'
        run: |
          repro diff golden --format html >diff.html || test -s diff.html

      - name: Say what failed
        if: failure()
        run: |
          touch "$RUNNER_TEMP/log"
          {
            printf '### The check did not pass\n\nThe end of the log:\n\n'
            tail -n 40 "$RUNNER_TEMP/log" | sed 's/^/    /'
          } >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: repro
          path: |
            out/report.html
            diff.html
