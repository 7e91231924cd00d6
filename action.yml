name: plangate
description: Validates the Markdown plans that LLM agents write, and annotates each fault.
inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: plans
  format:
    description: A format such as openspec, or auto to detect each file's. The default is the configuration's.
    default: ""
  root:
    description: A folder to which the plans must apply.
    default: ""
  config:
    description: A configuration file other than the nearest plangate.toml.
    default: ""
  deny-warnings:
    description: Whether a warning fails the check, as true or false.
    default: "false"
runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      # hashFiles cannot see the action's own folder.
      run: |
        key=$(sh "$GITHUB_ACTION_PATH/.ci/release/source-id.sh")
        echo "key=$key" >> "$GITHUB_OUTPUT"
    - name: Restore the build
      id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/plangate
        key: plangate-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.key }}
    - name: Download or build the command
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PLANGATE_REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
      run: sh "$GITHUB_ACTION_PATH/.ci/release/install.sh" "$RUNNER_TEMP/plangate" "$PLANGATE_REPOSITORY"
    # Saved before the check, so that a failing plan does not cost the next run a build.
    - name: Save the build
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/plangate
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check plans
      shell: bash
      # Inputs go through the environment, so that none can become shell code.
      env:
        PLANGATE_PATHS: ${{ inputs.paths }}
        PLANGATE_FORMAT: ${{ inputs.format }}
        PLANGATE_ROOT: ${{ inputs.root }}
        PLANGATE_CONFIG: ${{ inputs.config }}
        PLANGATE_DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: |
        args=(check --output-format github)
        if [ -n "$PLANGATE_FORMAT" ]; then args+=("--format=$PLANGATE_FORMAT"); fi
        if [ -n "$PLANGATE_ROOT" ]; then args+=("--root=$PLANGATE_ROOT"); fi
        if [ -n "$PLANGATE_CONFIG" ]; then args+=("--config=$PLANGATE_CONFIG"); fi
        case "$PLANGATE_DENY_WARNINGS" in
          true) args+=(--deny-warnings) ;;
          false) ;;
          *) echo "deny-warnings must be true or false" >&2; exit 2 ;;
        esac
        args+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<< "$PLANGATE_PATHS"
        "$RUNNER_TEMP/plangate/bin/plangate" "${args[@]}"
