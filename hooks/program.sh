# shellcheck shell=sh
# Sourced by gate.sh and merge.sh. A GUI client's PATH may lack git-floppy, so its place is on record.

# Runs git-floppy. The status is 126 or 127 if it is gone.
run_program() {
    program=''
    [ ! -f "${floppy_hooks:?}/program" ] || IFS= read -r program <"$floppy_hooks/program"
    [ -x "$program" ] || program=$(command -v git-floppy) || return 127
    "$program" "$@"
}
