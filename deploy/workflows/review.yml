# Reviews each pull request with no server. It needs no checkout, and runs none of the pull request's code.
name: tagtrace
on:
  pull_request:
    types: [opened, reopened, synchronize, ready_for_review]

permissions:
  contents: read # With write, threads are also resolved once they are fixed.
  pull-requests: write
  checks: write
  actions: read

concurrency:
  group: tagtrace-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      # Replace this with your own build, or a release that you have vetted.
      - run: go install github.com/tagtrace/tagtrace/cmd/bot@latest
      # A fork's token cannot write, so its review goes to the log.
      - run: bot review "$PULL_REQUEST" --dry-run="$FROM_FORK"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.repository }}#${{ github.event.pull_request.number }}
          FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
