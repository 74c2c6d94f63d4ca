# For projects that declare every check in .pre-commit-config.yaml. The framework shows a hook only
# one ref of a push, so `git floppy hooks install` is the stronger guard.
- id: git-floppy
  name: git-floppy
  description: Check the staged memory, status file and configuration.
  entry: git-floppy git-hook pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"

- id: git-floppy-push
  name: git-floppy (push)
  description: Check the memory in every outgoing commit of the pushed ref.
  # The framework keeps git's ref lines to itself, so this rebuilds one from its variables.
  entry: >-
    sh -c 'ours=$(git rev-parse --verify "${PRE_COMMIT_TO_REF:-$PRE_COMMIT_LOCAL_BRANCH}") &&
    echo "$ours $ours $PRE_COMMIT_REMOTE_BRANCH ${PRE_COMMIT_FROM_REF:-$(echo "$ours" | tr 1-9a-f 0)}" |
    git-floppy git-hook pre-push "$PRE_COMMIT_REMOTE_NAME" "$PRE_COMMIT_REMOTE_URL"'
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
