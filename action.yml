name: skillgraph
description: Catch the change that breaks a connection between agent skills, and explain it in a comment.
branding:
  icon: share-2
  color: blue
inputs:
  gate:
    description: >-
      What fails the job. `new-errors`: the errors that this change brings in. `errors`: any error.
      `warnings`: any error or warning. `none` compares and checks nothing.
    default: new-errors
  root:
    description: The folder that holds the skills. By default it is chosen as on the command line.
    default: ""
  embed:
    description: Markdown files, one on each line, whose marked regions must be current.
    default: ""
  comment:
    description: "`false` leaves out the comment on the pull request."
    default: "true"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install skillgraph
      shell: bash
      # Away from the checkout, whose files Python could take for its own modules.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv skillgraph
        skillgraph/bin/python -I -m pip install --quiet "${GITHUB_ACTION_PATH}[mermaid]"
        # Later steps get the commands, and keep their own Python.
        mkdir -p skillgraph/commands
        ln -sf ../bin/skills ../bin/skillgraph skillgraph/commands
        echo "$PWD/skillgraph/commands" >> "$GITHUB_PATH"
    - name: Check the skills
      shell: bash
      env:
        GATE: ${{ inputs.gate }}
        ROOT: ${{ inputs.root }}
        EMBED: ${{ inputs.embed }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/skillgraph/edits/init_files/gate.sh"
