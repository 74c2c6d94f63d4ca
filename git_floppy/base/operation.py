"""One command, or one call of the API: what it opened is closed at its end, and it fails in one way."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from git_floppy.base.errors import as_failure

_current: ContextVar[ExitStack | None] = ContextVar("operation", default=None)


@contextmanager
def operation() -> Iterator[None]:
    with ExitStack() as stack:
        stack.callback(_current.reset, _current.set(stack))
        try:
            yield
        except OSError as error:
            raise as_failure(error) from error


def close_at_the_end(close: Callable[[], object]) -> None:
    if stack := _current.get():
        stack.callback(close)
