"""Change a note's text or fields, rename it, or move it to another half or scope.

Its pointer, the links to it and its usage follow. A link that shared memory may not have is taken out.
--tag and --path replace the whole list, and an empty value removes a field. Other keys stay as they are.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.catalog.lookup import ID_FORMS
from git_floppy.git.repo import discover
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = """\
git floppy update staging-resets "Staging is wiped each Friday"
git floppy update my-editor --scope private"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _writing.add_text(parser, "the new text")
    _reading.add_scope(parser, f"move it to {', '.join(SCOPE_NAMES)}")
    _writing.add_fields(parser)
    parser.add_argument(
        "--verified", action="store_true", help="it is still true today, of the code as it is"
    )
    parser.add_argument("--supersedes", metavar="ID", help="archive the note that this one replaces")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    text, options = _writing.text_of(args), _writing.options(args, "verified", "supersedes", "focus")
    written = Memory(discover()).update(args.id, text, **options)
    _writing.report(written, out)
    if written.previous_id:
        out.data |= {
            "previous_id": written.previous_id,
            "relinked": written.relinked,
            "unlinked": written.unlinked,
        }
