import re
import shutil

import pytest
from generate.outputs import outputs

from git_floppy import verbs
from git_floppy.cli.parser import verb_parser
from git_floppy.config.schema import KEYS
from support.sandbox import PROJECT_ROOT

VERBS = [verb for group in verbs.GROUPS.values() for verb in group]


def test_the_generated_files_are_up_to_date(monkeypatch):
    monkeypatch.setenv("COLUMNS", "37")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    stale = [path for path, text in outputs().items() if (PROJECT_ROOT / path).read_text("utf-8") != text]
    assert not stale, "run: tools/generate/run"


def test_help_opens_a_man_page_with_every_verb_option_and_key(machine):
    here = machine.folder(".")
    if not (shutil.which("man") and shutil.which("groff")):
        pytest.skip("man or groff is not on PATH")
    here.write("man/man1/git-floppy.1", (PROJECT_ROOT / "docs/git-floppy.1").read_bytes())
    run = here.floppy("--help", env={"MANPATH": str(here / "man"), "MANWIDTH": "200", "MANOPT": "--warnings"})
    assert run.err == "" and "\\f" not in run.out
    for verb in VERBS:
        section = run.out.partition(f"\n   git floppy {verb}\n")[2].partition("\n   git floppy ")[0]
        options = set(re.findall(r"--[a-z-]+", verb_parser(verb).format_usage())) - {"--json"}
        examples = verbs.load(verb).EXAMPLE.splitlines()
        assert [text for text in (*options, *examples) if text not in section] == [], verb
    assert [key for key in KEYS if f"{key}=" not in run.out] == []
