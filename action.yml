name: intel-query
description: Says what a change breaks, which tests to run, and which docs it leaves behind.

inputs:
  binary:
    description: The intel-query binary. By default $INTEL_QUERY_BIN, else one on PATH, else one built from this Action's checkout.
    default: ""
  path:
    description: The folder of the checkout.
    default: "."
  base:
    description: The branch, tag or commit to compare with. By default it follows from the event.
    default: ""
  fetch:
    description: Whether to fetch the history that the checkout lacks.
    default: "true"
  fail-on-broken:
    description: Whether to fail if the change breaks a use, or if that can't be checked.
    default: "false"

outputs:
  broken-count:
    description: How many uses the change breaks. Empty if that is not known.
    value: ${{ steps.check.outputs.broken-count }}
  drift-count:
    description: How many mentions in docs and plans it leaves behind. Empty if that is not known.
    value: ${{ steps.check.outputs.drift-count }}
  test-count:
    description: How many test files it can affect. Empty if that is not known.
    value: ${{ steps.check.outputs.test-count }}
  tests:
    description: Those files, as a JSON list. Empty if they are not known, or take more than 100 kB.
    value: ${{ steps.check.outputs.tests }}
  test-script:
    description: The path of a shell script that runs those files.
    value: ${{ steps.check.outputs.test-script }}
  summary:
    description: The path of the summary, in Markdown.
    value: ${{ steps.check.outputs.summary }}
  report:
    description: The path of the findings, in JSON.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell.
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_FAIL_ON_BROKEN: ${{ inputs.fail-on-broken }}
      # With -E, a PYTHONPATH that the job has set can't put the repository's modules in place of ours.
      run: python3 -B -E "$GITHUB_ACTION_PATH/integrations/checks/action.py"
