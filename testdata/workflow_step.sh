# workflow_step.sh WORKFLOW NAME runs one shell step of a workflow, as GitHub does.
script=$(awk -v name="- name: $2" '/^      - /{inside = index($0, name)} inside && /^          /' "$1")
exec bash --noprofile --norc -eo pipefail -c "${script:?there is no such step}"
