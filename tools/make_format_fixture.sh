#!/bin/sh
# usage: make_format_fixture.sh OUTPUT.tar.gz
#
# Saves what the git-floppy on PATH writes, in both layouts, for tests/upgrade. Run it with an
# install of the release whose format is to be kept.
set -eu
output=$(realpath "$1")

# tests/upgrade replaces this path, wherever a file or a link has it, when it unpacks the fixture.
root=/tmp/floppy-fixture
mkdir "$root"
trap 'rm -rf "$root"' EXIT

floppy() { git floppy "$@" >/dev/null; }

new_machine() {
    export HOME="$root/$1" GIT_CONFIG_NOSYSTEM=1
    unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME CLAUDE_CONFIG_DIR CODEX_HOME GIT_CONFIG_GLOBAL
    mkdir "$HOME"
    git config --global user.name Test
    git config --global user.email test@example.com
    git config --global init.defaultBranch main
    floppy config set --user machine_key laptop
    for remote in origin notes personal; do git init -q --bare --template= "$HOME/remotes/$remote.git"; done
    git init -q --template= "$HOME/project"
    cd "$HOME/project"
    git remote add origin "$HOME/remotes/origin.git"
    echo 'retries = 3' >client.py
    git add client.py
    git commit -qm Start
    git push -qu origin main
}

# What that release says of the memory, for a later one to be held to.
save_answers() {
    for id in $(git floppy list --all --ids) $(git floppy list --type episode --ids); do
        git floppy show "$id" --json
    done >"$HOME/shown.jsonl"
}

fill() {
    floppy remember "A cron job wipes staging each Sunday" --name staging --type gotcha --tag ops
    floppy remember "Deploys need the VPN, see [[staging]]" --name vpn --half ops
    floppy remember "The client retries three times" --name retries --path client.py
    floppy remember "Run make check" --key test.command
    floppy remember "Releases are cut on Tuesdays" --name releases
    floppy remember "The old runner is Jenkins" --name runner
    floppy remember "The wiki has the on-call list" --name wiki
    floppy remember "Prefers small pull requests" --name taste --type user
    floppy remember "Rust builds need a linker" --name linker --scope common/private
    floppy remember "Docker runs without root" --name docker --machine
    sed -i 's/— The old runner is Jenkins/— words chosen by hand/' "$(git floppy path .agent-memory/MEMORY.md)"
    floppy wrap

    floppy remember "a cron job wipes staging every Sunday!"
    floppy feedback --used staging,private/taste --recalled retries --outcome pass
    floppy feedback --used ops/vpn --outcome fail
    for _ in 1 2 3 4; do floppy feedback --recalled wiki --outcome pass; done
    floppy update ops/vpn --name network
    floppy forget runner
    floppy remember "Releases are cut on Fridays" --name release-day --supersedes releases
    floppy episode --task "Fix the demo" --outcome pass --lesson "Demos need fresh fixtures" --used staging
    floppy episode --task "Ship it" --outcome fail --lesson "Tag before building" --scope project
    floppy diary "Traced the flaky login test"
    floppy task add "Renew the certificate"
    floppy focus new billing "Never rewrite a paid invoice." --select staging
    floppy remember --focus billing --key ledger.command "Run make ledger"
    floppy agents install
    floppy wrap --all

    # A branch that still has a note which was then made private.
    floppy remember "The lead earns ninety thousand" --name pay
    floppy wrap --no-push
    git -C "$(git floppy path)" branch before-it-was-private
    floppy update pay --scope private
    floppy wrap --squash

    floppy checkpoint save -m "before the upgrade"
    floppy remember "The supplier contract ends in March" --name supplier
    floppy remember "the supplier contract ends in March, really"
    floppy wrap --no-push
    save_answers
    rm -rf "$HOME/.cache"
    echo /usr/local/bin/git-floppy | find "$HOME" -path '*/floppy/hooks/program' -exec tee {} + >/dev/null
}

new_machine with-the-code
floppy init
fill

new_machine in-a-store
# shellcheck disable=SC2088 # git-floppy expands it, so the committed config names no machine
floppy init --memory-repo '~/remotes/notes.git' --memory-key acme
floppy config set --user private_repo "$HOME/remotes/personal.git"
floppy workplace
fill

tar -C "$root" --owner=0 --group=0 --sort=name -czf "$output" with-the-code in-a-store
