"""Text in capitals is put in lower case, or each of its short words would pass for an acronym.

bibliometrix writes whole records in capitals, and older databases write their titles so.
"""

import pyarrow as pa
import pyarrow.compute as pc
import regex

_SMALL = r"\p{Ll}\p{Lo}"  # a letter that is no capital, in any script
# Three words in a row, or two that fill a line. A list such as "MRI, CT, PET" is neither.
_THREE_WORDS = r"\p{Lu}{2} \p{Lu}+ \p{Lu}{2}"
_LINE = rf"(?m:^)[^{_SMALL}\n]*\p{{Lu}}{{2}}[^{_SMALL}\n]*(?m:$)"
_IN_A_ROW = regex.compile(_THREE_WORDS)
_STRETCH = regex.compile(rf"(?<![^\s|])(?:[^\s|{_SMALL}]++(?:[\s|]++|$))++")
_WORD = regex.compile(r"\p{Lu}{2,}")


def lower_capitals(texts: pa.Array) -> pa.Array:
    """Arrow finds the few texts that Python needs to see."""
    likely = pc.match_substring_regex(texts, rf"{_THREE_WORDS}|{_LINE}")
    lowered = [lower_capitals_in_place(text) for text in texts.filter(likely).to_pylist()]
    return pc.replace_with_mask(texts, likely, pa.array(lowered, texts.type)) if lowered else texts


def lower_capitals_in_place(text: str) -> str:
    return "\n".join(map(_lower_line, text.split("\n")))


def _lower_line(line: str) -> str:
    length = len(line.lstrip("| "))

    def lower(stretch: regex.Match[str]) -> str:
        words = stretch[0]
        fills_line = len(words) == length and len(_WORD.findall(words)) > 1
        # The dotted I is the one letter that would grow.
        return words.replace("İ", "i").lower() if fills_line or _IN_A_ROW.search(words) else words

    return _STRETCH.sub(lower, line)
