# Make this job a required status check: it is the one gate that no local setting can switch off.
name: Workgate

on:
  pull_request:
  push:
    branches: [BASE_BRANCH]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
      TIP: ${{ github.event.pull_request.head.sha || github.sha }}
      # A pull request is seen before any squash, so nothing in it may go unverified.
      FLAGS: ${{ github.event_name == 'pull_request' && '--strict' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Audit
        # The validator comes from before the change, so the change cannot rewrite its own judge.
        # Add --rerun-checks once this job has the tools that the project's checks need.
        run: |
          cli=.workgate/bin/workgate.cjs
          range=$BASE..$TIP
          git cat-file -e "$BASE^{commit}" 2>/dev/null || range=$TIP
          for source in "$BASE" origin/workgate-board "$TIP"; do
            git show "$source:$cli" >"$RUNNER_TEMP/workgate.cjs" 2>/dev/null && break
          done
          echo "Auditing $range with the validator of $source"
          test -s "$RUNNER_TEMP/workgate.cjs"
          node "$RUNNER_TEMP/workgate.cjs" audit "$range" $FLAGS
