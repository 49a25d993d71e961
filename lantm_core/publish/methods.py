"""The methods of a study: what each feature says that it did, under headings."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from lantm_core.core.xml_text import one_line
from lantm_core.publish.features import FEATURES
from lantm_core.results.result import Feature, Method, Study

_LONG = (Method.MODEL, Method.ANALYSIS)


def methods_sections(study: Study, left_out: Collection[str] = ()) -> dict[Method, list[str]]:
    """The paragraphs under each heading. In the long parts, each feature has its own.

    left_out: the results that are not reported, and whose analysis needs no describing.
    """
    paragraphs: dict[Method, dict[int, str]] = {part: defaultdict(str) for part in Method}
    said = set()
    for place, feature in enumerate(FEATURES):
        for part, sentence in _sentences(feature, study, left_out):
            if sentence not in said:
                paragraphs[part][place if part in _LONG else 0] += f" {sentence}"
                said.add(sentence)
    return {part: list(map(one_line, own.values())) for part, own in paragraphs.items() if own}


def _sentences(
    feature: Feature, study: Study, left_out: Collection[str]
) -> Iterator[tuple[Method, str]]:
    sources = list(feature.methods)
    for result in feature.results:
        is_unreported = result.name in left_out and result.method is Method.ANALYSIS
        if not (is_unreported or result.unmet(study)):
            sources.append((result.method, result.methods))
    return ((part, sentence) for part, say in sources for sentence in say(study) if sentence)


def methods_text(study: Study) -> str:
    return "\n\n".join(text for own in methods_sections(study).values() for text in own)
