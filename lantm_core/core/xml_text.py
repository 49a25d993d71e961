"""Users' text as one line that any XML reader accepts."""

import re

_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_SPACES = re.compile(r"[^\S\xa0]+")  # a no-break space is there for a reason


def one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:  # nearly all are
        return text.strip()
    return _SPACES.sub(" ", _FORBIDDEN.sub(" ", text)).strip()
