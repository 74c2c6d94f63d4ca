#!/bin/sh
# usage: gate.sh pre-commit
#        gate.sh pre-push REMOTE URL <git's ref lines
#
# Starts git-floppy only if the commit or push involves the memory, a status file or the
# configuration. Whenever it cannot tell, it starts it.
#
# One more process is a third of the time of a small commit. So a commit of code costs one git
# call and otherwise only builtins, and shim.sh sources this file: it must not exit.

floppy_hooks=${floppy_hooks:-${0%/*}}
state=${floppy_hooks%/*}
hook=$1
shift

config=.floppy/config
newline='
'
watched=$config$newline.agent-memory${newline}docs/statuses/NOW.md
unsure=''
configured=''

watch() {
    case $newline$watched$newline in
    *"$newline$1$newline"*) ;;
    *) watched=$watched$newline$1 ;;
    esac
}

trim() {
    trimmed=${1#"${1%%[![:space:]]*}"}
    trimmed=${trimmed%"${trimmed##*[![:space:]]}"}
}

# Watches the path that the part of a line after `=` names.
watch_value() {
    trim "$1"
    case $trimmed in
    [\"\']*)
        quote=${trimmed%"${trimmed#?}"}
        value=${trimmed#?}
        trim "${value#*"$quote"}"
        case $trimmed in '' | '#'*) ;; *) unsure=yes ;; esac
        value=${value%%"$quote"*}
        ;;
    *)
        trim "${1%%[[:space:]]#*}"
        value=$trimmed
        ;;
    esac
    case $value in
    '') return ;;
    # Python also trims the white space of Unicode, such as a no-break space.
    *[!\ -~]*) case $value in *"$(printf '\302\240')"* | *"$(printf '\343\200\200')"*) unsure=yes ;; esac ;;
    esac
    # A trailing slash would not match a symlink.
    watch "${value%"${value##*[!/]}"}"
}

# Takes the text of a configuration. Every layer's paths are watched, not only those that win.
read_settings() {
    for line in $1; do
        case ${line%%[=#]*} in
        *[Mm][Ee][Mm][Oo][Rr][Yy]_[Dd][Ii][Rr]* | *[Ss][Tt][Aa][Tt][Uu][Ss][Ee][Ss]_[NnPp]*) ;;
        *) continue ;;
        esac
        # Not agents_memory_dir or statuses_now_chars_max. What precedes a key may be a BOM.
        case ${line%%=*} in
        *_*_*) ;;
        *) watch_value "${line#*=}" ;;
        esac
    done
}

read_file() {
    [ -f "$1" ] || return
    while IFS= read -r text || [ -n "$text" ]; do
        read_settings "$text"
    done <"$1"
}

read_checkout() {
    if read_file "$config" || { [ -n "$main" ] && read_file "$main/$config"; }; then
        configured=yes
    fi
}

# Where a watched path of the checkout $1 goes through a symlink, watches what it leads to.
follow_links() {
    for path in $watched; do
        part=$path
        while [ ! -L "$1/$part" ]; do
            case $part in */*) part=${part%/*} ;; *) continue 2 ;; esac
        done
        top=$(CDPATH='' cd -P "$1" && pwd)
        target=$(command -p readlink -f "$top/$path")
        case $target in "$top"/*) watch "${target#"$top"/}" ;; esac
    done
}

read_the_rest() {
    read_file "${XDG_CONFIG_HOME:-${HOME-}/.config}/floppy/config"
    if read_file "$state/config"; then configured=yes; fi
    # The clone of a store has no configuration, and keeps every project's notes in two folders.
    for sign in "$state/wired" public/projects public/common private/projects private/common; do
        if [ -z "$configured" ] && [ -e "$sign" ]; then
            watch public
            watch private
        fi
    done
    follow_links .
    [ -z "$main" ] || follow_links "$main"
}

# Runs git with $watched as literal paths, whatever the caller's environment says about pathspecs.
about_watched() {
    # shellcheck disable=SC2086 # split at line ends only
    LC_ALL=C GIT_GLOB_PATHSPECS=0 GIT_ICASE_PATHSPECS=0 \
        exec git --literal-pathspecs --no-optional-locks --no-replace-objects "$@" -- $watched 2>/dev/null
}

# Succeeds if a watched path is staged, and leaves git's lines in $changes.
watched_is_staged() {
    read_the_rest
    changes=$(about_watched status --porcelain --untracked-files=no --no-renames) || return 0
    case $newline$changes in *"$newline"[!\ ]*) return 0 ;; esac
    [ -n "$unsure" ]
}

# In a merge or a squash, git or the user may have dropped all that the other side changed in the memory.
merges_memory() {
    folder=${GIT_INDEX_FILE:-.git/index}
    folder=${folder%/*} other=''
    if [ -f "$folder/MERGE_HEAD" ]; then
        read -r other <"$folder/MERGE_HEAD"
    elif [ -f "$folder/SQUASH_MSG" ]; then
        { read -r other && read -r other && read -r other; } <"$folder/SQUASH_MSG"
    fi
    [ -n "$other" ] || return 1
    [ -n "$(about_watched rev-list --max-count=1 --full-history "HEAD..${other#commit }")" ]
}

# The staged configuration decides: if it differs from HEAD's, that alone is involvement. The file
# on disk stands in for it, unless the same call shows that it has an unstaged edit.
commit_is_involved() {
    read_checkout
    if [ -f "$config" ]; then
        watched_is_staged && return
        case $changes in *" $config"*) ;; *) return 1 ;; esac
    fi
    settings=$(git cat-file blob ":$config" 2>/dev/null) && configured=yes
    read_settings "$settings"
    watched_is_staged
}

# Prints each pushed id followed by $1; with $2, also each id that the remote has, behind that.
pushed_ids() {
    for line in $refs; do
        # From the right, because the local name may be an expression with spaces.
        theirs=${line##* }
        ours=${line% * *}
        ours=${ours##* }
        case $ours in *[!0]*) echo "$ours$1" ;; esac
        case ${2:+$theirs} in *[!0]*) echo "$2$theirs" ;; esac
    done
}

# Sets $tracked to git's option for the refs of the remote $1, unless it was cloned from another URL than $2.
find_tracked() {
    tracked=--remotes=$1 first=''
    log=${state%/*}/logs/refs/remotes/$1/HEAD
    [ ! -f "$log" ] || read -r first <"$log"
    case $first in *'clone: from '*) first=${first#*clone: from } ;; *) return ;; esac
    # The log leaves out a user's name.
    case $2 in *"${first#*://}") ;; *) tracked='' ;; esac
}

# Runs git on the outgoing commits. The first argument is the command, and any after `--` are paths.
about_outgoing() {
    verb=$1
    shift
    pushed_ids '' ^ | GIT_LITERAL_PATHSPECS=0 GIT_GLOB_PATHSPECS=0 GIT_NOGLOB_PATHSPECS=0 \
        git --no-replace-objects "$verb" --max-count=1 --ignore-missing --stdin \
        --not ${tracked:+"$tracked"} "$@" 2>/dev/null
}

push_is_involved() {
    [ -n "$refs" ] || return 1
    # Unless an outgoing commit changes the configuration, they all have that of their tip.
    settings=$(pushed_ids ":$config" | git --no-replace-objects cat-file --batch 2>/dev/null) || return 0
    case $settings in *' blob '*) configured=yes ;; esac
    read_settings "$settings"
    read_checkout
    read_the_rest
    find_tracked "$1" "$2"
    found=$(pushed_ids '' ^ | about_watched rev-list --max-count=1 --full-history \
        --ignore-missing --stdin --not ${tracked:+"$tracked"}) || return 0
    [ -z "$found$unsure" ] || return 0
    # A wrap that was amended or squashed may have kept only its message, which names notes.
    found=$(about_outgoing rev-list --grep=Floppy-Wrap:) || return 0
    [ -z "$found" ] || return 0
    may_name_a_note && optional=yes
}

# In a message, a Markdown file or an editor's copy of one. Python knows which notes were taken back.
may_name_a_note() {
    [ ! -d "$state/named-in-messages" ] || return 0
    link='\[\[|floppy |FLOPPY_FOCUS|focus/'
    for path in $watched; do link="$link|$path/"; done
    talk='(^|[^a-z])(private|forg[eo]t|purg|supersed|retract|focus|note([^a-z]|$))'
    found=$(about_outgoing rev-list -E -i --grep="$link|$talk") || return 0
    [ -z "$found" ] || return 0
    found=$(about_outgoing log --format=%H --no-show-signature --no-textconv --no-follow --full-history \
        -G"$link" -- '*.md*' '*.markdown*') || return 0
    [ -n "$found" ]
}

is_involved() {
    # `wrap` has judged its own commit or push, but not a push that a post-commit hook makes.
    [ -z "${FLOPPY_JUDGED-}" ] || [ "$FLOPPY_JUDGED" != "$hook $(pwd -P)" ] || return 1
    main=''
    case $state in */.git/floppy) [ -d .git ] || main=${state%/.git/floppy} ;; esac
    if [ "$hook" = pre-push ]; then
        refs=$(command -p cat)
        push_is_involved "$1" "${2-}"
    else
        commit_is_involved || merges_memory
    fi
}

judge() {
    # shellcheck source=hooks/program.sh
    . "$floppy_hooks/program.sh"
    printf '%s' "${refs:+$refs$newline}" | run_program git-hook "$hook" "$@"
    verdict=$?
    if [ $verdict -eq 126 ] || [ $verdict -eq 127 ]; then
        verdict=0
        [ -z "$optional" ] || return
        echo "error: this ${hook#pre-} involves the memory, and git-floppy is not there to check it"
        echo "  hint: install git-floppy again, then run: git floppy hooks install"
        echo "        to go on unchecked, add --no-verify"
        verdict=1
    fi >&2
}

refs='' optional='' verdict=0
set -f
IFS=$newline
if is_involved "$@"; then judge "$@"; fi
set +f
unset IFS
[ $verdict -eq 0 ]
