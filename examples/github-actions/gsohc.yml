# Shows gsohc's findings in GitHub's code scanning. Copy it to
# .github/workflows, and set the repository variables GSOHC_URL and GSOHC_REV to
# the git URL of GSOHC Tidy and the commit to use.
name: gsohc

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    defaults:
      run:
        shell: bash
    env:
      CCACHE_DIR: /opt/ccache
    steps:
      # Add the CUDA libraries that the project uses. Clang itself needs a
      # header of cuRAND. No GPU or driver is needed.
      - name: Install git and the CUDA Toolkit
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git
          curl -fsSL -o /tmp/keyring.deb \
            https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i /tmp/keyring.deb
          apt-get update
          apt-get install -y cuda-nvcc-13-0 cuda-cudart-dev-13-0 libcurand-dev-13-0
          echo /usr/local/cuda-13.0/bin >> "$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --changed-since needs the base branch
          persist-credentials: false

      - uses: actions/cache@v4
        with:
          path: /opt/ccache
          key: gsohc-${{ vars.GSOHC_REV }}

      - name: Build gsohc
        env:
          URL: ${{ vars.GSOHC_URL }}
          REV: ${{ vars.GSOHC_REV }}
        run: |
          git clone "$URL" /opt/gsohc
          git -C /opt/gsohc checkout "$REV"
          /opt/gsohc/scripts/run --version
          echo /opt/gsohc/build-release/bin >> "$GITHUB_PATH"

      # Build the project too, if it generates headers.
      - name: Write the compilation database
        run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

      # GITHUB_BASE_REF is set for pull requests alone. Status 1 means findings,
      # which are for code scanning to judge; an error fails the job.
      - name: Check
        run: |
          gsohc check -p build --format=sarif \
            ${GITHUB_BASE_REF:+"--changed-since=origin/$GITHUB_BASE_REF"} \
            > gsohc.sarif || [ $? = 1 ]

      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: gsohc.sarif
          category: gsohc
