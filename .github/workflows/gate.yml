name: gate
on: [pull_request, merge_group]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        counts: ["true", "false"]
    steps:
      - uses: actions/checkout@v4
      - id: gate
        uses: ./.github/actions/gate
        with:
          counts: ${{ matrix.counts }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gate-counts-${{ matrix.counts }}
          path: ${{ steps.gate.outputs.reports }}
