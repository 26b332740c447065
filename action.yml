name: mustcov
description: Fails when a standard, its ledger, its checks and its pages have drifted apart.
inputs:
  working-directory:
    description: The folder of mustcov.toml.
    default: "."
  release:
    description: Whether warnings, and tested clauses without a passing result, fail too.
    default: "false"
  run:
    description: Whether to start the config's tests, and the commands that catalogues come from. Only for branches that you trust.
    default: "false"
  junit:
    description: Test results, as one path or glob on each line, relative to the working directory.
    default: ""
  report:
    description: Where to write the HTML report, relative to the working directory. By default there is none.
    default: ""
runs:
  using: composite
  steps:
    - name: Download mustcov
      id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" download
    - name: Look for an earlier build
      id: cache
      if: steps.download.outputs.source != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/mustcov/bin
        key: mustcov-${{ runner.os }}-${{ runner.arch }}-${{ steps.download.outputs.source }}
    - name: Build mustcov
      id: build
      if: steps.download.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" build
    # Saved here and not as the job ends, since a job that fails saves nothing.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/mustcov/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Write the report
      if: inputs.report != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REPORT: ${{ inputs.report }}
        JUNIT: ${{ inputs.junit }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" report
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RELEASE: ${{ inputs.release }}
        RUN: ${{ inputs.run }}
        JUNIT: ${{ inputs.junit }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" check
