"""The manual's `console` examples run, and its links lead somewhere.

A page's examples share one shell, in a repository that has a remote and has had `init` and `wrap`.
The README's has had neither, and its main is protected.
A command must exit 0 unless its line ends with `# exit N`. Each line below it must appear in its
output, with `...` for any text.
"""

import re

import pytest

from support.forge import PROTECTION
from support.sandbox import PROJECT_ROOT
from support.scenes import script

PAGES = {page.name: page for page in [PROJECT_ROOT / "README.md", *sorted(PROJECT_ROOT.glob("docs/*.md"))]}
END = "@@ exit"


def examples(page):
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    steps = re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]
    return [(step.partition("\n")[0], step.splitlines()[1:]) for step in steps]


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if examples(page)])
def test_the_examples_do_what_they_show(code, origin, name):
    if name == "README.md":
        script(origin, "hooks/pre-receive", PROTECTION)
    else:
        code.floppy("init")
        code.floppy("wrap")
    steps = examples(PAGES[name])
    session = "exec 2>&1\n" + "".join(f'{command}\necho "{END} $?"\n' for command, _ in steps)
    results = re.findall(rf"(.*?){END} (\d+)\n", code.run("sh", "-c", session).out, re.DOTALL)
    for (command, expected), (output, status) in zip(steps, results, strict=True):
        wanted = re.search(r"# exit (\d+)$", command)
        assert status == (wanted[1] if wanted else "0"), f"{command}\n{output}"
        for line in filter(None, map(str.strip, expected)):
            assert re.search(".*".join(map(re.escape, line.split("..."))), output), f"{command}\n{output}"


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_a_page_and_a_heading(name):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[name].read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = PAGES[name].parent / path if path else PAGES[name]
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert {*re.findall(r"\(docs/([\w-]+\.md)\)", PAGES["README.md"].read_text()), "README.md"} == set(PAGES)
