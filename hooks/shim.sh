# shellcheck shell=sh
# Runs git-floppy's check, and the hooks that were here before: `git floppy hooks uninstall` puts
# them back. Lines added below this block also run, with the same arguments and input.
hook=@HOOK@

start=$PWD
CDPATH='' cd -P "${0%/*}" && folder=$PWD && cd "$start" || exit
if [ -f "${folder%/*}/HEAD" ] && [ -d "${folder%/*}/objects" ]; then
    common=${folder%/*}
else
    common=$(git rev-parse --path-format=absolute --git-common-dir) || exit
fi

# Runs a command with the input that git gave to this hook.
replay() {
    if [ -z "$refs" ]; then "$@"; else printf '%s\n' "$refs" | "$@"; fi
}

check() {
    floppy_hooks=$common/floppy/hooks
    if [ -f "$floppy_hooks/gate.sh" ]; then
        # shellcheck source=/dev/null
        . "$floppy_hooks/gate.sh"
    elif [ "$common" = "${folder%/*}" ]; then
        echo "warning: $floppy_hooks is gone, so the memory is not checked" >&2
        echo "  hint: run: git floppy hooks install" >&2
    fi
}

# A saved hook keeps its name and depth, and links stand in for its neighbours, so that it finds
# whatever it looks for from $0.
run_saved() {
    name=$1
    shift
    # Some tools wrap the hook that they find, and so call this one again.
    [ "${FLOPPY_CHAIN-}" != "$folder/$name" ] || return 0
    for saved in "$folder".before-floppy.*; do
        [ -x "$saved/$hook" ] || continue
        for neighbour in "$folder"/* "$folder"/.[!.]*; do
            link=$saved/${neighbour##*/}
            case ${neighbour##*/} in pre-commit | pre-push | *.sample) continue ;; esac
            if [ -e "$neighbour" ] && [ ! -e "$link" ] && [ ! -L "$link" ]; then
                if [ -L "$neighbour" ]; then cp -P "$neighbour" "$link"; else ln -s "$neighbour" "$link"; fi
            fi
        done
        (export FLOPPY_CHAIN="$folder/$name" && replay "$saved/$name" "$@") || return
    done
}

# git-lfs installs no hook where it finds one, and a push without it silently leaves the files out.
lfs_lacks_a_hook() {
    set -- "$common"/lfs/objects/*
    [ -e "$1" ] || { [ -f .gitattributes ] && command -v git-lfs >/dev/null &&
        grep -q filter=lfs .gitattributes; } || return 1
    ! grep -qs '^[^#]*git[ -]lfs.* pre-push' "$folder".before-floppy.*/pre-push
}

refs=''
if [ -L "$0" ] && [ "${0##*/}" != "$hook" ]; then
    # Another hook is a link to this one, and meant the script that was here before.
    run_saved "${0##*/}" "$@"
    exit
elif [ "$hook" = pre-commit ]; then
    # Theirs first, because a formatter changes what is staged.
    run_saved "$hook" "$@" && check "$hook" || exit
else
    # Ours first, because theirs may upload.
    refs=$(command -p cat)
    replay check "$hook" "$@" && run_saved "$hook" "$@" || exit
    if lfs_lacks_a_hook; then replay git lfs pre-push "$@" || exit; fi
    [ -z "$refs" ] || exec <<REFS
$refs
REFS
fi
