# The hook that was here before keeps its name, arguments, input and exit status.
previous=$devmem_hooks.before-devmem/$devmem_hook

if [ "$devmem_hook" = post-rewrite ]; then
  # Standard input can be read once, and both of us need it.
  rewritten=
  while IFS= read -r line; do
    rewritten="$rewritten$line
"
  done
  devmem_wake "$rewritten"
  if [ -x "$previous" ]; then printf '%s' "$rewritten" | "$previous" "$@" || exit; fi
else
  devmem_remote=${1:-}
  devmem_wake ''
  if [ -x "$previous" ]; then
    "$previous" "$@" || exit
  elif [ "$devmem_hook" != post-applypatch ] && [ -d "$devmem_state/../lfs/objects" ]; then
    # Git LFS adds its hooks only where there are none, and without them a push lacks its files.
    if command -v git-lfs >/dev/null 2>&1; then git lfs "$devmem_hook" "$@" || exit; fi
  fi
fi
