# Leaves a letter for devmem's worker and starts it. Uses only shell built-ins on the usual
# path, since git waits for us and a desktop client's PATH may hold nothing else.
# Takes the hook's first argument, and post-rewrite's input where we were given it.
devmem_wake() {
  [ -x "$devmem_python" ] || return 0
  case ${DEVMEM_DISABLE:-0} in 0 | false) ;; *) return 0 ;; esac
  git_dir=${GIT_DIR:-.git}
  [ -d "$git_dir" ] || git_dir=$(git rev-parse --absolute-git-dir)
  # A rebase ends with post-rewrite, which wakes the worker once for all its commits.
  [ "$devmem_hook" = post-commit ] && [ -d "$git_dir/rebase-merge" ] && return 0
  [ -d "$devmem_state/inbox" ] || mkdir -p "$devmem_state/inbox" || return 0
  {
    printf 'root '
    pwd -W || pwd # -W is Git for Windows' way to a path that Python understands
    printf 'gitdir %s\n' "$git_dir"
    case $devmem_hook in post-commit | post-applypatch)
      # The reflog names the new commit for free. We pay for asking git only where that may be
      # missing, relabelled by a script, or deleted with a linked work tree.
      if [ ! -s "$git_dir/logs/HEAD" ] || [ -n "${GIT_REFLOG_ACTION:-}" ] ||
        [ -f "$git_dir/commondir" ] || [ ! -f "$devmem_state/install.json" ]; then
        printf 'made '
        git rev-parse HEAD
      fi
      # Tells whose prompt led to the commit.
      if [ -n "${CLAUDE_CODE_SESSION_ID:-}${CODEX_THREAD_ID:-}" ]; then
        printf 'agent %s %s ' "${CLAUDE_CODE_SESSION_ID:-}" "${CODEX_THREAD_ID:-}"
        git rev-parse HEAD
      fi
      ;;
    pre-push)
      # A URL in place of a name may hold a password.
      case $1 in '' | *[:/]*) echo push ;; *) printf 'push %s\n' "$1" ;; esac
      ;;
    post-rewrite)
      printf %s "$2"
      # With no input, a rebase's map is still in its folder, and an amend's is in the reflog.
      if [ -z "$2" ] && [ "$1" = rebase ]; then
        for map in "$git_dir/rebase-merge/rewritten-list" "$git_dir/rebase-apply/rewritten"; do
          if [ -f "$map" ]; then devmem_read <"$map" && printf %s "$devmem_input"; fi
        done
      fi
      ;;
    esac
    echo end
  } >>"$devmem_state/inbox/$$" || return 0
  # The worker also starts a session of its own, a moment later, where there is no setsid.
  if command -v setsid; then set -- setsid; else set --; fi
  if [ "$devmem_hook" = pre-push ]; then
    # It has nothing to do until the push is over, and starting Python would only slow that.
    # shellcheck disable=SC2016
    set -- "$@" /bin/sh -c 'n=0
      while [ $((n += 1)) -lt 200 ] && kill -0 "$0" && sleep 0.05; do :; done
      exec "$@"' "$PPID"
  fi
  "$@" "$devmem_python" -E -P -X utf8 -m devmem.triggers.worker "$devmem_state" &
} </dev/null >/dev/null 2>&1

devmem_read() {
  devmem_input=
  while IFS= read -r line; do
    devmem_input="$devmem_input$line
"
  done
}
