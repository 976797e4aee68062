# >>> workgate: "workgate init --uninstall" removes this block
if [ "${1-}" = prepared ] && [ -f "${0%[/\\]*}/workgate.sh" ]; then
  # A commit sends two lines, which builtins read sooner than cat starts. A fetch may send thousands.
  workgate_updates=
  for workgate_line in 1 2 3; do
    IFS= read -r workgate_line || break
    workgate_updates=${workgate_updates:+$workgate_updates
}$workgate_line
  done
  [ -z "$workgate_line" ] || workgate_updates=$(printf '%s\n' "$workgate_updates" && cat)
  case $workgate_updates in *' refs/heads/'*)
    (workgate_hook=reference-transaction && . "${0%[/\\]*}/workgate.sh") || exit 1
    ;;
  esac
  # The rest of this hook reads the same updates.
  exec <<WORKGATE
$workgate_updates
WORKGATE
fi
# <<< workgate
