# Copy this to .github/workflows/, and set the repository variable THRIFT_SOURCE to Thrift's git URL with a commit,
# in the form git+https://HOST/OWNER/REPOSITORY.git#COMMIT. The npm registry's packages of this name are other programs.
name: Thrift check

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      # This checks out the merge of the pull request, whose first parent is its base.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install Thrift
        env:
          THRIFT_SOURCE: ${{ vars.THRIFT_SOURCE }}
        run: npm install --global --install-links "${THRIFT_SOURCE:?Set the repository variable THRIFT_SOURCE}"
      - name: Check the instructions
        run: thrift check --base HEAD^ --max-growth 300 --markdown | tee -a "$GITHUB_STEP_SUMMARY"
