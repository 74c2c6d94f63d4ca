#!/bin/sh
# Installs git-floppy for the current user, in a virtual environment of its own.
set -eu

usage() {
    cat <<'USAGE'
usage: ./install.sh [--prefix DIR] [--demo] [REPO]
       ./install.sh [--prefix DIR] --uninstall

Installs git-floppy for you alone; it needs no root, and is safe to run again.

  REPO          then run `git floppy init` in that repository
  --demo        then show a tour in a temporary folder
  --prefix DIR  install below DIR (default: ~/.local)
  --uninstall   remove what was installed; notes and repositories stay as they are

PYTHON names the interpreter to use (default: the first on PATH that is 3.11 or newer).
USAGE
}

# fail MESSAGE HINT [STATUS]
fail() {
    printf 'error: %s\n  hint: %s\n' "$1" "$2" >&2
    exit "${3:-1}"
}

misused() {
    fail "$1" "see: $0 --help" 2
}

quoted() {
    case $1 in
    '' | *[!A-Za-z0-9_./:=@-]*) printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")" ;;
    *) printf '%s' "$1" ;;
    esac
}

check_git() {
    advice='install git 2.31 or newer, then run this again'
    version=$(git version 2>/dev/null) || fail 'git is not on PATH' "$advice"
    version=${version#git version }
    minor=${version#*.}
    if [ "${version%%.*}" -lt 2 ] || { [ "${version%%.*}" -eq 2 ] && [ "${minor%%[!0-9]*}" -lt 31 ]; }; then
        fail "git $version is too old" "$advice"
    fi
}

is_recent_python() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        if is_recent_python "$python"; then return; fi
        [ -z "${PYTHON-}" ] || break
    done
    advice='install Python 3.11 or newer, or name one: PYTHON=/path/to/python3 ./install.sh'
    version=$("${PYTHON:-python3}" --version 2>&1) || fail "${PYTHON:-python3} was not found" "$advice"
    fail "$version is too old" "$advice"
}

link_is_ours() {
    [ -L "$link" ] && case $(readlink "$link") in */share/git-floppy/venv/bin/git-floppy) ;; *) false ;; esac
}

# Runs a command, and shows its output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || {
        tail -n 20 "$scratch/log" >&2
        return 1
    }
}

make_environment() {
    if is_recent_python "$venv/bin/python" && [ -x "$venv/bin/pip" ]; then return; fi
    quietly "$python" -m venv --clear "$venv" ||
        fail "$python cannot make a virtual environment" 'on Debian or Ubuntu, install the package python3-venv'
}

install_program() {
    if { [ -e "$link" ] || [ -L "$link" ]; } && ! link_is_ours; then
        fail "$link exists, and this script did not make it" \
            'remove it with the tool that installed it, or choose another --prefix'
    fi
    { mkdir -p "$prefix/bin" "${venv%/*}" && [ -w "$prefix/bin" ] && [ -w "${venv%/*}" ]; } 2>/dev/null ||
        fail "$prefix cannot be written" 'choose a folder of your own with --prefix'
    echo "installing git-floppy in ${venv%/*}"
    make_environment
    # pip builds in place, and would leave folders in the checkout and reuse stale ones.
    mkdir "$scratch/source"
    (cd "$source" && cp -R git_floppy hooks docs README.md setup.cfg pyproject.toml "$scratch/source")
    chmod -R u+w "$scratch/source"
    quietly "$venv/bin/python" -I -m pip install --disable-pip-version-check "$scratch/source" ||
        fail 'pip could not install git-floppy' 'it needs a package index for the dependencies; see its output above'
    ln -sf "$venv/bin/git-floppy" "$link"
    echo "installed $("$link" --version) as $link"
}

# Calls $1 with each page or completion script, and the place where man or the shell looks for it.
each_document() {
    "$1" git-floppy.1 "$prefix/share/man/man1/git-floppy.1"
    "$1" completions/git-floppy.bash "$prefix/share/bash-completion/completions/git-floppy"
    "$1" completions/_git-floppy "$prefix/share/zsh/site-functions/_git-floppy"
}

copy_document() {
    mkdir -p "${2%/*}"
    rm -f "$2"
    cp "$source/docs/$1" "$2"
}

remove_document() {
    rm -f "$2"
}

check_path() {
    found=$(command -v git-floppy) || found=''
    if [ -z "$found" ]; then
        echo "warning: $prefix/bin is not on PATH, so git does not find \`git floppy\` yet"
    elif [ "$(readlink -f "$found")" != "$(readlink -f "$link")" ]; then
        echo "warning: $found comes first on PATH, so \`git floppy\` runs that one"
    else
        return 0
    fi
    echo "  hint: add this to your shell's profile: export PATH=$(quoted "$prefix/bin"):\"\$PATH\""
}

mention_zsh() {
    case ${SHELL-} in
    */zsh) echo "for completion, add this to ~/.zshrc before compinit:" \
        "fpath+=($(quoted "$prefix/share/zsh/site-functions"))" ;;
    esac
}

uninstall() {
    if [ ! -d "$venv" ] && ! link_is_ours; then
        echo "this script has installed nothing in $prefix"
        return
    fi
    if link_is_ours; then rm "$link"; fi
    each_document remove_document
    rm -rf "$venv"
    rmdir "${venv%/*}" 2>/dev/null || :
    echo "removed git-floppy from $prefix; your notes are untouched"
    echo 'where its hooks are still installed, they refuse commits of memory and let others pass'
}

show() {
    printf '$'
    for word; do printf ' %s' "$(quoted "$word")"; done
    echo
    "$@" 2>&1
}

step() {
    show "$@" || fail 'the demo stopped at that command' 'its output above says why'
}

heading() {
    printf '\n== %s\n' "$1"
}

# In a subshell with a HOME of its own, so that it reads and changes none of the user's settings.
demo() (
    for variable in $(git rev-parse --local-env-vars) $(env | sed -n 's/^\(XDG_[A-Z_]*\)=.*/\1/p'); do
        unset "$variable"
    done
    unset GIT_CONFIG_GLOBAL FLOPPY_READONLY
    export HOME="$scratch/demo" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
    mkdir "$HOME" && cd "$HOME"
    git config --global user.name Demo
    git config --global user.email demo@example.com
    git config --global init.defaultBranch main
    git init --quiet --bare remote.git
    git clone --quiet remote.git shop 2>/dev/null
    cd shop

    heading 'Start a memory in a repository'
    step git floppy init

    heading 'Write a note, then check, commit and push it'
    step git floppy remember 'A cron job wipes staging each Sunday at 22:00'
    step git floppy wrap

    heading 'A token slips into the status file and past the commit hook; the push is refused'
    echo "Deploy with ghp_$(od -An -N18 -tx1 /dev/urandom | tr -d ' \n')" >>docs/statuses/NOW.md
    step git commit --quiet --all --no-verify -m 'Note how to deploy'
    if show git push; then fail 'the push was not refused' 'run: git floppy doctor'; fi

    heading 'A second clone has the note, and not the token'
    cd ..
    step git clone --quiet remote.git teammate
    cd teammate
    step git floppy init
    step git floppy recall 'when is staging wiped'

    printf '\nthat was all in a temporary folder; next, in your own repository: git floppy init\n'
)

prefix=~/.local repo='' action=install wants_demo=''
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage && exit ;;
    --prefix=*) prefix=${1#*=} ;;
    --prefix)
        [ $# -ge 2 ] || misused '--prefix needs a folder'
        prefix=$2
        shift
        ;;
    --uninstall) action=uninstall ;;
    --demo) wants_demo=yes ;;
    -* | '') misused "$(quoted "$1") is not an option" ;;
    *)
        [ -z "$repo" ] || misused 'give one repository at a time'
        repo=$1
        ;;
    esac
    shift
done

case $prefix in
'') misused '--prefix needs a folder' ;;
\~/*) prefix=~/${prefix#??} ;;
/*) ;;
*) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
source=$(CDPATH='' cd "$(dirname "$0")" && pwd)
venv=$prefix/share/git-floppy/venv
link=$prefix/bin/git-floppy

if [ $action = uninstall ]; then
    [ -z "$repo$wants_demo" ] || misused '--uninstall goes with no other argument than --prefix'
    uninstall
    exit
fi

[ -f "$source/setup.cfg" ] || fail "$source is not a checkout of git-floppy" 'clone it, and run ./install.sh there'
check_git
find_python
if [ -n "$repo" ] && ! git -C "$repo" rev-parse --show-toplevel >/dev/null 2>&1; then
    fail "$repo is not a git working tree" "make it one first: git init $(quoted "$repo")" 2
fi

scratch=$(mktemp -d "${TMPDIR:-/tmp}/git-floppy.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

install_program
each_document copy_document
check_path >&2
mention_zsh

PATH=$prefix/bin:$PATH
if [ -n "$wants_demo" ]; then demo; fi
if [ -n "$repo" ]; then
    git -C "$repo" floppy init
elif [ -z "$wants_demo" ]; then
    echo 'next, in a repository: git floppy init'
fi
