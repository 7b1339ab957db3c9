"""Reads policies, word lists and passwords, in which one misread letter changes the answer."""

from wayout._core.errors import warn_caller
from wayout._core.source import PathOrFile, Source
from wayout._core.text import UNICODE, encoding_of

WORD_CODE_PAGES = ("cp1251", "cp1252")

# A policy is nearly all English keywords, so no detector can tell the code page of its alphabet.
# Policy files of version 1 that are not Unicode are Windows-1251 unless the caller says otherwise.
POLICY_CODE_PAGES = ("cp1251",)


def read_text_file(
    file: PathOrFile, encoding: str | None, code_pages: tuple[str, ...] = WORD_CODE_PAGES
) -> Source:
    """`encoding` is for a file that is not Unicode. Without it, such a file gets a warning.

    One command can read a policy, its word lists and passwords, and only some may need `encoding`.
    """
    source = Source.read(file)
    found = source.encoding or encoding_of(source.data, code_pages)
    if found not in UNICODE:
        if found and encoding is None:
            warn_caller(
                f"{source.name} is not Unicode, and was read as {found}, which may be wrong; "
                "pass encoding= (--encoding), or save it as UTF-8"
            )
        found = encoding or found
    source.encoding = found
    return source
