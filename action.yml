name: plangate
description: Validates the Markdown plans that LLM agents write, and annotates each fault.
inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: plans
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
    - name: Check plans
      shell: bash
      # Inputs go through the environment, so that none can become shell code.
      env:
        PLANGATE_PATHS: ${{ inputs.paths }}
        PLANGATE_ROOT: ${{ inputs.root }}
        PLANGATE_CONFIG: ${{ inputs.config }}
        PLANGATE_DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: |
        args=(check --output-format github)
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
        cargo install --quiet --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/plangate"
        "$RUNNER_TEMP/plangate/bin/plangate" "${args[@]}"
