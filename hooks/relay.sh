# Called from someone else's hook as `wake [HOOK [ARGUMENT]...]`. Standard input stays theirs,
# except under git's configuration, where every hook gets a copy.
devmem_input=
if [ "$devmem_hook" = post-rewrite ] && [ -n "${devmem_owns_input:-}" ]; then devmem_read; fi
# A manager may close the terminal that it made for us before the worker has left it.
trap '' HUP
devmem_wake "${2:-}" "$devmem_input"
exit 0
