"""A project's methods, and the way from each number in a result's sentences to its table."""

import re

import numpy as np
import pandas as pd

from lantm_core.publish.features import chosen_study
from lantm_core.publish.methods import methods_text

NUMBER = re.compile(r"(?<![\w.])\d(?:[\d,]*\d)?(?:\.\d+)?(?!\w)")
# The level of an interval or a test is a choice, not a finding.
NOT_FINDINGS = re.compile(r"\ue000[^\ue001]*\ue001|95% (?:confidence|intervals?|CI)|the 5% level")


def methods_of(project):
    return methods_text(chosen_study(project))


def untraced_numbers(result):
    """Those of a computed result's findings that are no cell of its table, nor its length."""
    table = result.table
    cells = table.astype(object).to_numpy().ravel()
    texts = {cell for cell in cells if isinstance(cell, str)}
    values = [float(cell) for cell in cells if not isinstance(cell, str) and pd.notna(cell)]
    values += [float(n.replace(",", "")) for text in texts for n in NUMBER.findall(text)]
    values = np.abs([*values, len(table), *table.nunique()])
    if result.study.topics:
        texts |= set(result.study.topics.names)
    untraced = []
    for paragraph in result.findings:
        prose = NOT_FINDINGS.sub("", paragraph)
        for text in sorted(
            (one for one in texts if re.search(r"\d.*[^\W\d]|[^\W\d].*\d", one)),
            key=len,
            reverse=True,
        ):
            prose = prose.replace(text, "")
        for number in NUMBER.findall(prose):
            half = 0.5001 * 10.0 ** -len(number.partition(".")[2])
            said = float(number.replace(",", ""))
            if not any((abs(values * scale - said) <= half).any() for scale in (1, 100)):
                untraced.append((result.name, number, paragraph))
    return untraced
