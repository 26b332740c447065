name: mustcov
description: Fails when a standard, its ledger, its checks and its pages have drifted apart.
inputs:
  working-directory:
    description: The folder of mustcov.toml.
    default: "."
  release:
    description: Whether warnings fail too.
    default: "false"
  run:
    description: Whether to start the commands that catalogues come from. Only for branches that you trust.
    default: "false"
  report:
    description: Where to write the HTML report, relative to the working directory. By default there is none.
    default: ""
runs:
  using: composite
  steps:
    - name: Build mustcov
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/mustcov"
        echo "$RUNNER_TEMP/mustcov/bin" >> "$GITHUB_PATH"
    - name: Write the report
      if: inputs.report != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REPORT: ${{ inputs.report }}
      run: mustcov report --format html --output="$REPORT"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RELEASE: ${{ inputs.release }}
        RUN: ${{ inputs.run }}
      run: |
        flags=(--format github)
        if [ "$RELEASE" = true ]; then flags+=(--release); fi
        if [ "$RUN" = true ]; then flags+=(--run); fi
        mustcov check "${flags[@]}"
