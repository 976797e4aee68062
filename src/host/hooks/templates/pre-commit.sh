# >>> workgate: "workgate init --uninstall" removes this block
if [ -f "${0%[/\\]*}/workgate.sh" ]; then
  (workgate_hook=pre-commit && . "${0%[/\\]*}/workgate.sh") || exit 1
fi
# <<< workgate
