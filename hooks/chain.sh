devmem_sees_lfs() {
  [ -d "$devmem_state/../lfs/objects" ] && return
  # Its objects may be stored elsewhere.
  [ "$devmem_hook" = pre-push ] && [ -f "$devmem_state/../config" ] || return
  while IFS= read -r line; do [ "$line" = '[lfs]' ] && return; done <"$devmem_state/../config"
  return 1
}

# The hook that was here before keeps its name, arguments, input and exit status.
previous=$devmem_here.before-devmem/$devmem_hook

if [ "$devmem_hook" = post-rewrite ]; then
  # Standard input can be read once, and both of us need it.
  devmem_read
  rewritten=$devmem_input
  devmem_wake "${1:-}" "$rewritten"
  if [ -x "$previous" ]; then printf '%s' "$rewritten" | "$previous" "$@" || exit; fi
else
  devmem_wake "${1:-}" ''
  if [ -x "$previous" ]; then
    "$previous" "$@" || exit
  elif [ "$devmem_hook" != post-applypatch ] && devmem_sees_lfs; then
    # Git LFS adds its hooks only where there are none, and without them a push lacks its files.
    if command -v git-lfs >/dev/null 2>&1; then git lfs "$devmem_hook" "$@" || exit; fi
  fi
  # prek fails the push if we leave before it has written our input.
  case $0 in *pre-push.legacy) [ -t 0 ] || devmem_read ;; esac
fi
