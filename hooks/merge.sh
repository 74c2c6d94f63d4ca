#!/bin/sh
# usage: merge.sh BASE OURS THEIRS PATH
#
# The merge driver. git takes whatever is in OURS, so a driver that merely failed would drop their
# side without a marker. Unless git-floppy gives a verdict, git's own text merge runs.

floppy_hooks=${0%/*}
# shellcheck source=hooks/program.sh
. "$floppy_hooks/program.sh"

untouched=$2.floppy
trap 'command -p rm -f "$untouched"' EXIT
if command -p cp "$2" "$untouched"; then
    run_program git-hook merge -- "$@" </dev/null
    case $? in
    0) exit 0 ;;
    1) if command -p grep -q '^<<<<<<<' "$2" && ! command -p cmp -s "$2" "$untouched"; then exit 1; fi ;;
    esac
    command -p cp "$untouched" "$2"
fi
git merge-file -L ours -L base -L theirs "$2" "$1" "$3" || exit 1
