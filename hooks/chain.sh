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
  [ -x "$previous" ] || exit 0
  printf '%s' "$rewritten" | "$previous" "$@"
else
  devmem_wake ''
  [ -x "$previous" ] || exit 0
  exec "$previous" "$@"
fi
