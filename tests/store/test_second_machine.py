"""Private notes that two machines wrote before they had a store."""

from support.scenes import teammate


def test_their_indexes_and_tasks_are_merged(repo, world, origin):
    personal = world.remote("personal")
    repo.floppy("config", "set", "project_key", "acme")
    repo.floppy("wrap")
    other = teammate(world, origin)
    for machine, name in ((repo, "laptop"), (other, "desktop")):
        machine.floppy("remember", f"Written on the {name}", "--name", name, "--scope", "private")
        machine.floppy("task", "add", f"Dust the {name}")
        machine.floppy("config", "set", "private_repo", personal.path)
        machine.floppy("workplace", "--migrate")
        machine.floppy("wrap")
    repo.floppy("sync")

    index = (repo.real(".agent-memory/private") / "MEMORY.md").read_text()
    assert index.count("# ") == index.count("(laptop.md)") == index.count("(desktop.md)") == 1
    assert repo.floppy("task").out.count("Dust the") == 2
