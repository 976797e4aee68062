# Written by Workgate. "workgate doctor --fix" rewrites it; "workgate init --uninstall" removes it.
#
# Decides whether a git operation concerns the gate, and only then starts the validator. Every commit
# pays for this file, so it is sourced in a subshell and starts as few processes as it can.
# $workgate_hook names the hook, and $workgate_updates holds what git sent to reference-transaction.

set -f +eu
hook=$workgate_hook
home=${0%[/\\]*}/../workgate-hooks
newline='
'
IFS=$newline
board=":(top,icase)work$newline:(top).workgate"
config=.workgate/config.json
updates='' shut=''
export GIT_NO_REPLACE_OBJECTS=1
unset GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS

is_base() {
  case $1 in main | master | workgate-board) return 0 ;; esac
  [ -f "$home/bases" ] || return 1
  while read -r name; do
    [ "$name" = "$1" ] && return 0
  done <"$home/bases"
  return 1
}

# Sets $landings_only from the text of a config, and $guarded to pathspecs that cover at least what it guards.
read_config() {
  rest=$1 guarded=$board landings_only=''
  case $rest in *'"landingsOnly"'*)
    value=${rest#*'"landingsOnly"'}
    case ${value%%[,\}]*} in *true*) landings_only=1 ;; esac
    ;;
  esac
  while :; do
    case $rest in *'"when"'*\"*) ;; *) break ;; esac
    rest=${rest#*'"when"'*\"}
    glob=${rest%%\"*}
    glob=${glob#./}
    # Git's globs differ from the validator's, so all but plain ones stand for whatever starts as they do.
    case $glob in
      /* | .) guarded=":(top)" ;;
      *[{\(\[\\!]* | */) guarded="$guarded$newline:(top)${glob%%[{\(\[\\!*?@+]*}*" ;;
      *) guarded="$guarded$newline:(top,glob)$glob" ;;
    esac
  done
}

# Whether moving a branch from $from to $new touches none of these paths. Unless $new follows straight on,
# the two ends are not enough: an amended landing has the same board files, and other code.
leaves_alone() {
  git diff-tree --quiet -r "$from" "$new" -- "$@" 2>/dev/null || return 1
  case $objects in *"$newline$from commit "*) return 0 ;; esac
  [ -z "$(git rev-list -1 "$new" ${old:+"^$old"} -- "$@" 2>&1)" ]
}

give_up() {
  {
    echo "workgate: the $hook hook $1."
    if [ -n "$shut" ]; then
      echo "This change is refused, because the gate cannot judge it. Changes outside the board still work."
    else
      echo "This change leaves the board alone, so it goes through unchecked."
    fi
    echo "  Repair: put Node 20 or later on PATH and run \"workgate doctor --fix\", or open the editor here."
    echo "  Remove: run \"workgate init --uninstall\", or delete ${0%[/\\]*}/workgate.sh"
  } >&2
  [ -z "$shut" ]
  exit
}

# A crash exits 1 as a refusal does, and an empty file exits 0, so only the validator's own word counts.
ask() {
  reply=$(printf '%s' "$updates" | ELECTRON_RUN_AS_NODE=1 WORKGATE_HOOK_REPLY=1 "$1" "$home/workgate.cjs" hook "$hook")
  case ${reply##*"$newline"} in
    pass) exit 0 ;;
    refuse) exit 1 ;;
    fault) give_up "could not decide, for the reason above" ;;
  esac
}

case $hook in
  pre-commit)
    # A task's worktree answers to the board's config, which may be newer than its own.
    root=. text=''
    [ -f "$home/board" ] && read -r root <"$home/board"
    [ -f "$root/$config" ] || root=.
    [ -f "$root/$config" ] && while read -r line || [ -n "$line" ]; do text=$text$line; done <"$root/$config"
    read_config "$text"
    git diff --cached --quiet --no-ext-diff --no-renames -- $guarded 2>/dev/null && exit 0
    git diff --cached --quiet --no-ext-diff --no-renames -- $board 2>/dev/null || shut=1
    ;;
  reference-transaction)
    while IFS=' ' read -r old new ref; do
      case $ref in refs/heads/*) is_base "${ref#refs/heads/}" || continue ;; *) continue ;; esac
      # Deleting a branch puts nothing on it, and gc reports packing a ref in the same way.
      case $new in *[!0]*) ;; *) continue ;; esac
      # update-ref and branch -f report zeros for a ref that exists.
      case $old in *[!0]*) ;; *) old=$(git rev-parse --quiet --verify "$ref") ;; esac
      [ "$old" = "$new" ] && continue
      from=${old:-$(git hash-object -t tree --stdin </dev/null)}
      # The config that the branch has committed, which an edit on disk cannot weaken.
      objects=$(git cat-file --batch 2>/dev/null <<NAMES
$from:$config
$new^
NAMES
      )
      read_config "$objects"
      [ -z "$WORKGATE_SEAT$landings_only" ] && leaves_alone $guarded && continue
      updates="$updates$from $new $ref$newline"
      [ -z "$WORKGATE_SEAT" ] && leaves_alone $board || shut=1
    done <<UPDATES
$workgate_updates
UPDATES
    [ -z "$updates" ] && exit 0
    ;;
esac

[ -f "$home/workgate.cjs" ] || give_up "has lost its copy of the validator"
command -v node >/dev/null 2>&1 && ask node
# Whatever installed or refreshed the hooks is listed here, the editor's own runtime included.
[ -f "$home/runtimes" ] && while read -r runtime; do
  [ -x "$runtime" ] && ask "$runtime"
done <"$home/runtimes"
give_up "could not run its validator"
