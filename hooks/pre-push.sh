# shellcheck shell=sh disable=SC2154
# Sourced by the line that git-floppy adds to someone else's hook, with $floppy naming this file.

floppy_refs=$(command -p cat)
if [ -n "$floppy_refs" ]; then
    printf '%s\n' "$floppy_refs" | /bin/sh "${floppy%/*}/gate.sh" pre-push "$@" || exit
    # The rest of the hook reads the same lines.
    exec <<REFS
$floppy_refs
REFS
fi
