"""A forge: a protected main, and merge buttons in a plain clone, which has no hooks and no merge driver."""

from support.scenes import script

PROTECTION = """\
while read -r _ _ ref; do
    [ "$ref" != refs/heads/main ] || [ -n "$BUTTON" ] || { echo "main is protected" >&2; exit 1; }
done"""
WAYS = ("squash", "rebase", "merge")


class Forge:
    def __init__(self, world, origin):
        self.origin = origin
        self.clone = world.machine("forge").clone(origin)
        script(origin, "hooks/pre-receive", PROTECTION)

    def has(self, branch):
        return bool(self.origin.git("branch", "--list", branch))

    def land(self, branch, way="squash", delete=True):
        """A conflict fails the test."""
        git, tip = self.clone.git, f"origin/{branch}"
        git("fetch", "-q", "--prune")
        git("checkout", "-q", "-B", "main", "origin/main")
        if way == "squash":
            author = git("log", "-1", "--no-merges", "--format=%an <%ae>", f"main..{tip}")
            git("merge", "--squash", tip)
            git("commit", "-q", "--allow-empty", "--no-edit", f"--author={author}")
        elif way == "bare squash":
            git("merge", "--squash", tip)
            git("commit", "-qm", "Notes (#1)")
        elif way == "rebase":
            git("checkout", "-q", "--detach", tip)
            git("rebase", "--force-rebase", "main")
        else:
            git("merge", "--no-ff", "-m", f"Merge pull request #1 from team/{branch}", tip)
        git("push", "-q", "origin", "HEAD:main", *[f":{branch}"] * delete, env={"BUTTON": "1"})


def person(world, origin, name):
    """A teammate's clone, after `init`."""
    machine = world.machine(name)
    machine.folder(".").git("config", "--global", "user.name", name.title())
    machine.folder(".").git("config", "--global", "user.email", f"{name}@example.com")
    repo = machine.clone(origin)
    repo.floppy("init")
    return repo


def commit_code(repo, name, text="pass"):
    repo.write(f"{name}.py", f"{text}\n")
    repo.git("add", f"{name}.py")
    repo.git("commit", "-qm", f"Write {name}: {text}")


def remember(repo, name, *options):
    return repo.floppy("remember", f"The {name} job runs on its own queue", "--name", name, *options)
