# shellcheck shell=sh disable=SC2154
# Sourced by the line that git-floppy adds to someone else's hook, with $floppy naming this file.

/bin/sh "${floppy%/*}/gate.sh" pre-commit </dev/null || exit
