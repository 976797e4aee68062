# >>> workgate: "workgate init --uninstall" removes this block
if [ "${1-}" = prepared ] && [ -f "${0%[/\\]*}/workgate.sh" ]; then
  workgate_updates=$(cat)
  case $workgate_updates in *' refs/heads/'*)
    printf '%s\n' "$workgate_updates" | sh "${0%[/\\]*}/workgate.sh" reference-transaction || exit 1
    ;;
  esac
  # The rest of this hook reads the same updates.
  exec <<WORKGATE
$workgate_updates
WORKGATE
fi
# <<< workgate
