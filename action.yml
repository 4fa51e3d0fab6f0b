name: Mergeproof
description: Turn an issue into a proven pull request, or put a pull request through the same gates.

inputs:
  command:
    description: run or verify
    required: true
  ticket:
    description: For run, a tracker's URL, a file or the words themselves
    default: ${{ github.event.issue.html_url }}
  base:
    description: The commit to start from or compare with. For verify, a pull request's base by default.
    default: ${{ github.event.pull_request.base.sha }}
  folder:
    description: The app's folder in the checkout
    default: .
  flags:
    description: More flags, one a line, such as --max-cost=1
    default: ''
  token:
    description: For run, the token that pushes, opens the pull request and comments
    default: ${{ github.token }}

outputs:
  status:
    description: For run, one of shipped, escalated, rejected and cancelled
    value: ${{ steps.mergeproof.outputs.status }}
  pull-request:
    description: For run, the pull request's address
    value: ${{ steps.mergeproof.outputs.pull-request }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: ^24.15
    # Ubuntu keeps user namespaces from the sandbox. A hosted runner is thrown away, so it may be changed.
    - if: runner.environment == 'github-hosted' && runner.os == 'Linux'
      shell: bash
      run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
    - id: mergeproof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/main.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TICKET: ${{ inputs.ticket }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FOLDER: ${{ inputs.folder }}
        INPUT_FLAGS: ${{ inputs.flags }}
        GITHUB_TOKEN: ${{ inputs.token }}
