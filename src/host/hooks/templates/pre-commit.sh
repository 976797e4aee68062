# >>> workgate: "workgate init --uninstall" removes this block
if [ -f "${0%[/\\]*}/workgate.sh" ]; then
  sh "${0%[/\\]*}/workgate.sh" pre-commit || exit 1
fi
# <<< workgate
