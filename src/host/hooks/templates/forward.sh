# Written by Workgate. Runs the hook of this name that git would run if Workgate were not here.
here=${0%[/\\]*}
# Asking git takes a process, so its answer is kept until the repository's config changes.
if ! { [ "$here/theirs" -nt "$here/../config" ] && IFS= read -r theirs <"$here/theirs"; }; then
  theirs=$(git config --type=path --get-all core.hooksPath | sed '/workgate-hooks$/d' | tail -n 1)
  { printf '%s\n' "$theirs" >"$here/theirs.$$" && mv -f "$here/theirs.$$" "$here/theirs"; } 2>/dev/null
fi
hook=${theirs:-$here/../hooks}/${0##*[/\\]}
[ -x "$hook" ] || exit 0
exec "$hook" "$@"
