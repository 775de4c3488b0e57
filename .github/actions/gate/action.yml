name: hbsbench gate
description: Fails if a change makes a hash-based signature slower, or wrong.

inputs:
  build:
    description: The shell command that makes your libraries, unless hbsbench.toml has it.
    default: ""
  library:
    description: Your shared libraries, one [NAME=]FILE.so on each line, unless hbsbench.toml has them.
    default: ""
  base:
    description: The commit, branch or tag to compare with. By default it follows from the event.
    default: ""
  base-library:
    description: In place of a commit and a build, the base's build of each library, one on each line.
    default: ""
  threshold:
    description: The percentage by which a row may be slower, so 3 and not 103. By default it is 2.
    default: ""
  counts:
    description: Whether to compare exact counts, and not cycles.
    default: "false"
  arguments:
    description: More flags of `hbsbench gate`, split at white space.
    default: ""
  fail-if-undecided:
    description: Whether a runner that is too noisy to decide fails the job.
    default: "false"

outputs:
  status:
    description: 0 if it passed, 1 if it failed, 2 if it could not run, and 3 if it is undecided.
    value: ${{ steps.gate.outputs.status }}
  base:
    description: The commit that it compared with.
    value: ${{ steps.gate.outputs.base }}
  reports:
    description: The folder with gate.md, junit.xml and benchmark.json.
    value: ${{ runner.temp }}/hbsbench-gate

runs:
  using: composite
  steps:
    - name: Run the gate
      id: gate
      shell: bash
      env:
        BUILD_COMMAND: ${{ inputs.build }}
        LIBRARY: ${{ inputs.library }}
        BASE: ${{ inputs.base }}
        BASE_LIBRARY: ${{ inputs.base-library }}
        THRESHOLD: ${{ inputs.threshold }}
        COUNTS: ${{ inputs.counts }}
        ARGUMENTS: ${{ inputs.arguments }}
        FAIL_IF_UNDECIDED: ${{ inputs.fail-if-undecided }}
      run: bash "$GITHUB_ACTION_PATH/gate.sh"
