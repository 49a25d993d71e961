"""What is said of the field: captions, findings, methods and limitations."""

import re
from collections.abc import Iterator

import pandas as pd

from lantm_core.core.prose import listed, some
from lantm_core.features.field.counts import Field, first_unfinished_year, leaders, main_figures
from lantm_core.features.field.gaps import coverage, lacking
from lantm_core.features.field.growth import FEWEST_YEARS, LONGEST_BURST, RARE_KEYWORD, THIN_YEAR
from lantm_core.features.field.names import KINDS
from lantm_core.features.field.networks import MOST_NODES, linked_names
from lantm_core.features.field.study import (
    NETWORKS,
    field_in,
    keyword_kind,
    network_choice,
    respellings,
)
from lantm_core.results.result import FIGURE, TABLE, Study, cite

WORLD = "Outlines are Natural Earth's, and imply no view on any border. Small countries are dots."
GROWTH = "Growth is the yearly rate of a Poisson regression on the complete years."
NO_GROWTH = f"Growth needs at least {FEWEST_YEARS} complete years, with more than a few documents."
INTERNATIONAL = "International documents have addresses in several countries."
H_INDEX = (
    "The h-index is that within the collection: h of its documents have h or more citations each."
)
_BARS = "Each bar is the number of documents that were published in that year."
_BURST = "A burst is a run of years in which the share was higher than chance explains."
_IN_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_WITH_THE = ("United ", "Netherlands", "Philippines", "Gambia", "Central African", "Dominican")
_NEEDS_THE = re.compile(r" (?:of|for) |^(?:National|World|United States) |(?:Council|Agency)$")
_MOST_NAMED, _WORTH_SAYING = 5, 0.1

# Captions


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def per_year(study: Study) -> str:
    field = field_in(study)
    first, is_one = first_unfinished_year(field), len(set(field.search_days)) == 1
    if not field.documents["year"].ge(first).any():
        return joined(_BARS, lacking(field, "year"))
    pale = (
        f"The bar for {first} is pale, since that year may have been unfinished at the search."
        if field.is_end_guessed
        else f"Pale bars, from {first} on, were unfinished at the time of the "
        f"{'search' if is_one else 'earliest search'}."
    )
    return joined(_BARS, pale, lacking(field, "year"))


def counting(field: Field, kind: str) -> str:
    synonyms = "Our synonyms are joined too." if field.rules.synonyms and "keyword" in kind else ""
    return joined(KINDS[kind].rule, synonyms, lacking(field, kind))


def ties(table: pd.DataFrame, count: int, by: str = "documents") -> str:
    """table: of `leaders`. A cut through equals must not look like a difference."""
    values = table[by].dropna().sort_values(ascending=False).to_numpy()
    if len(values) <= count or not (more := (values[count:] == values[count - 1]).sum()):
        return ""
    others = "one other, which is" if more == 1 else f"{more:,} others, which are"
    return f"The last is tied in {by} with {others} not shown."


def citations(field: Field) -> str:
    if not field.has_citations:
        return "Citations are those from other documents of the collection."
    later = ", or by one for a later paper" if (field.years > field.year).any() else ""
    return joined(
        "Citations per year are the database's count divided by the years from publication to "
        f"{field.year}, both included{later}. Those in the collection come from the others.",
        lacking(field, "times_cited"),
    )


def against(kind: str, count: int, study: Study) -> str:
    field = field_in(study)
    return joined(
        f"The leading {KINDS[kind].plural}, with their numbers of documents. A dot's area is the "
        f"share of the row's documents with that main {study.groups.noun}.",
        counting(field, kind),
        ties(leaders(field, kind), count),
    )


def network(name: str, study: Study) -> str:
    choice = network_choice(study, name)
    found = field_in(study).incidence(choice.kind)
    shown, reached = linked_names(found, choice.threshold), (found.counts >= choice.threshold).sum()
    rest = reached - len(shown)
    left_out = (
        f"Of the {reached:,} that have so many, the first {MOST_NODES} were considered."
        if reached > MOST_NODES
        else f"Another {rest:,} had no link to these, and {'is' if rest == 1 else 'are'} not shown."
    )
    noun = study.topics.noun if study.topics else ""
    marks = "colour" if choice.colour == "year" else "colour and number give"
    colours = {
        "topic": f"the commonest main {noun} among its documents",
        "cluster": "its cluster",
        "year": "their mean year of publication",
    }
    return joined(
        f"The {len(shown)} {KINDS[choice.kind].plural} {_at_least(name, choice.threshold)}.",
        left_out if rest else "",
        f"A circle's area is its number of documents, and its {marks} {colours[choice.colour]}.",
        "Lines are the strongest links, wider for more shared documents"
        + (", counted fractionally." if choice.fractional else "."),
        "Strongly associated names lie close. Where names would overlap, circles are moved apart, "
        "and the smallest may go unnamed.",
    )


def _at_least(network: str, threshold: int) -> str:
    amount = f"at least {some(threshold, 'document')}"
    return f"cited by {amount}" if network == "reference" else f"with {amount}"


def rising(study: Study, has_bursts: bool) -> str:
    plural = KINDS[keyword_kind(study)].plural
    which = f"{plural} with the strongest bursts, and then the commonest"
    return joined(
        f"The {which if has_bursts else f'commonest {plural}'}, by the year of their height. A "
        "dot's area is the keyword's share of that year's documents that have keywords. Years with "
        f"fewer than {THIN_YEAR} of those are left out.",
        _BURST if has_bursts else "",
    )


# Findings


def collection_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    value = dict(table.to_numpy())
    first, last = value["first_year"], value["last_year"]
    when = first and (f" in {first}" if first == last else f" from {first} to {last}")
    where = value["journals"] and f" in {some(value['journals'], 'source')}"
    who = value["authors"] and f" by {some(value['authors'], 'author')}"
    about = "".join(filter(None, (when, where, who)))
    held = f"The collection comprises {some(value['documents'], 'document')}"
    sentences = [f"{held}, published{about} ({TABLE})." if about else f"{held} ({TABLE})."]
    if value["mean_citations"] is not None:
        sentences.append(f"A document had {value['mean_citations']:,.1f} citations on average.")
    if (rate := value["annual_growth_percent"]) is not None:
        low, high = value["annual_growth_low"], value["annual_growth_high"]
        span = f"From {value['growth_first_year']} to {value['growth_last_year']}, annual output"
        interval = f"95% CI {percent(low)} to {percent(high)}"
        if low > 0:
            sentences.append(f"{span} grew by {percent(rate)} a year ({interval}).")
        elif high < 0:
            sentences.append(f"{span} fell, changing by {percent(rate)} a year ({interval}).")
        else:
            sentences.append(f"{span} showed no clear trend ({percent(rate)} a year, {interval}).")
    yield joined(*sentences)


def percent(value: float) -> str:
    return f"{round(value, 1) + 0.0:,.1f}%".replace("-", "−")


def per_year_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    best = table[table["documents"] == table["documents"].max()]
    if len(best) < min(len(table), 4):
        years, count = listed(map(str, best["year"])), some(best["documents"].iloc[0], "document")
        each = " each" if len(best) > 1 else ""
        aside = ", although that year is incomplete" if best["unfinished"].all() else ""
        aside = "" if field_in(study).is_end_guessed or each else aside
        yield f"Output was highest in {years}, with {count}{each}{aside} ({FIGURE})."


def front(table: pd.DataFrame, by: str = "documents", count: int = 3) -> pd.DataFrame:
    """The first few that have more than one. Equals are named together or not at all."""
    table = table[table[by].fillna(0) > 1].sort_values(by, ascending=False, kind="stable")
    ranks = [table[by].rank(method=method, ascending=False) for method in ("min", "max")]
    return table[(ranks[0] <= count) & (ranks[1] <= max(count, _MOST_NAMED))]


def _name(kind: str, name: str) -> str:
    if kind in ("keyword", "index_keyword", "reference"):
        return f"“{name}”"
    if kind == "institution":
        return f"the {name}" if _NEEDS_THE.search(name) else name
    return f"the {name}" if "country" in kind and name.startswith(_WITH_THE) else name


def _with_counts(kind: str, rows: pd.DataFrame, by: str, unit: str) -> str:
    """`A (12 documents), B (9) and C (7)`."""
    units = [f" {unit}", *[""] * len(rows)]
    return listed(
        f"{_name(kind, name)} ({count:,}{unit})"
        for name, count, unit in zip(rows["name"], rows[by], units, strict=False)
    )


def leader_findings(kind: str, mark: str, study: Study, table: pd.DataFrame) -> Iterator[str]:
    if not len(best := front(table)):
        return
    about, is_one = KINDS[kind], len(best) == 1
    noun = f"{about.heading.lower()} was" if is_one else f"{about.plural} were"
    opening = {
        "journal": f"The most frequent {noun}",
        "corresponding_country": "Corresponding authors were most often in",
        "keyword": f"The commonest {noun}",
        "index_keyword": f"The commonest {noun}",
        "reference": f"The most cited {noun}",
    }.get(kind, f"The most productive {noun}")
    unit = "citing documents" if kind == "reference" else "documents"
    sentences = [f"{opening} {_with_counts(kind, best, 'documents', unit)}, as {mark} shows."]
    highest = front(table, "h_index", 1)
    if kind in ("author", "institution", "journal") and 0 < len(highest) <= 2:
        sentences.append(
            f"The highest h-index within the collection, {highest['h_index'].iloc[0]}, was that of "
            f"{listed(_name(kind, name) for name in highest['name'])}."
        )
    yield joined(*sentences)


def international_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    if not len(best := front(table)):
        return
    verb = "country was" if len(best) == 1 else "countries were"
    counts = _with_counts("country", best, "documents", "documents")
    shares = listed(f"{share:.1%}" for share in best["international_share"])
    whose, order = ("its", "") if len(best) == 1 else ("their", ", respectively,")
    yield (
        f"The most productive {verb} {counts}. Of {whose} documents, {shares}{order} also had an "
        f"address in another country ({FIGURE})."
    )


def cited_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    by = "times_cited" if table["times_cited"].notna().any() else "cited_in_collection"
    if not len(best := front(table, by)):
        return
    rows = pd.Index(study.corpus.documents["id"]).get_indexer(best["id"])
    works = listed(
        f"“{title.rstrip('.')}” ({cite(row)}; {count:,} citations)"
        for title, row, count in zip(best["title"], rows, best[by], strict=True)
    )
    where = "" if by == "times_cited" else " within the collection"
    noun = f"document{where} was" if len(best) == 1 else f"documents{where} were"
    if best["title"].ne("").all():
        yield f"The most cited {noun} {works}, as {TABLE} shows."


def network_findings(name: str, study: Study, nodes: pd.DataFrame) -> Iterator[str]:
    choice = network_choice(study, name)
    plural, names = KINDS[choice.kind].plural, nodes.set_index("name")["label"]

    def named(one: str) -> str:
        return reference_mention(names[one]) if name == "reference" else _name(choice.kind, one)

    sentences = [f"{FIGURE} shows which of the leading {plural} {NETWORKS[name].together}."]
    closest = nodes[nodes["shared_documents"] == nodes["shared_documents"].max()]
    if len(closest) == 2 and (count := closest["shared_documents"].iloc[0]) > 1:
        pair = listed(map(named, closest["name"]))
        sentences.append(f"The most frequent pair was {pair}, in {count:,} documents.")
    if len(hubs := front(nodes, "links", 1)) == 1:
        hub = hubs.iloc[0]
        sentences.append(
            f"The most widely linked was {named(hub['name'])}, to {hub['links']} others."
        )
    clusters = [own for _, own in nodes.groupby("cluster")]
    if choice.colour == "cluster" and len(clusters) > 1:
        number = _IN_WORDS[len(clusters)] if len(clusters) < len(_IN_WORDS) else "many"
        heads = [listed(map(named, own["name"].head(2))) for own in clusters[:4]]
        which = "They are" if len(heads) == len(clusters) else "The four with most documents are"
        sentences.append(f"The network falls into {number} clusters.")
        sentences.append(f"{which} led by {'; by '.join(heads[:-1])}; and by {heads[-1]}.")
    yield joined(*sentences)


def reference_mention(label: str) -> str:
    """`Peng RD (2011)` for `Peng RD, 2011`."""
    author, comma, year = label.rpartition(", ")
    return f"{author} ({year})" if comma and year[:4].isdigit() else f"“{label}”"


def rising_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    bursts = table.dropna(subset="burst_first_year")
    now, past = (bursts[bursts["bursting_now"] == is_now].head(3) for is_now in (True, False))
    if bursts.empty:
        yield f"No keyword's share rose in any period by more than chance explains ({FIGURE})."
        return

    def span(one: pd.Series) -> str:
        return "–".join(map(str, dict.fromkeys(one[["burst_first_year", "burst_last_year"]])))

    def told(rows: pd.DataFrame) -> str:
        (_, first), *others = rows.iterrows()
        lead = (
            f"“{first['name']}” ({first['burst_share']:.1%} of the documents with keywords in "
            f"{span(first)}, against {first['other_share']:.1%} in other years)"
        )
        return listed([lead, *(f"“{one['name']}” ({span(one)})" for _, one in others)])

    sentences = [f"{FIGURE} shows when keywords were at their height."]
    ended = " that had ended" if len(now) else ""
    for rows, which in ((now, " that lasted to the end of the period"), (past, ended)):
        if len(rows):
            subject = f"burst{which} was that" if len(rows) == 1 else f"bursts{which} were those"
            sentences.append(f"The strongest {subject} of {told(rows)}.")
    if now.empty:
        sentences.append("No burst lasted to the end of the period.")
    yield joined(*sentences)


# Methods and limitations


def counting_methods(study: Study) -> Iterator[str]:
    field = field_in(study)
    nouns = {
        "journal": "its source",
        "author": "each author",
        "institution": "each institution",
        "country": "each country",
        "keyword": "each keyword",
    }
    if kinds := [kind for kind in nouns if coverage(field, kind)]:
        yield f"Each document counted in full for {listed(nouns[kind] for kind in kinds)}."
    yield from filter(None, (KINDS[kind].method for kind in kinds))
    if "keyword" in kinds and field.rules.synonyms:
        yield f"Keywords were also joined by {some(len(field.rules.synonyms), 'synonym')} of ours."
    yield from _respelling(study)
    if field.has_citations:
        report = field.corpus.report
        is_filled = report.look_up is not None and "citation count" in report.look_up.added
        filled = ", or OpenAlex's where those had none" if is_filled else ""
        merged = "; of merged records, we kept the higher" if report.duplicates_merged else ""
        yield f"Citation counts are those in the exported records{filled}{merged}."
    yield from _unfinished(field)
    if main_figures(field)["annual_growth_percent"] is not None:
        yield (
            "Annual growth was estimated by a quasi-Poisson regression of the number of documents "
            "on the year, over the complete years."
        )


def _unfinished(field: Field) -> Iterator[str]:
    first, years = first_unfinished_year(field), field.documents["year"]
    if years.ge(first).any():
        which = f"The year {first} was" if first == years.max() else f"The years from {first} were"
        search = "search" if len(set(field.search_days)) == 1 else "earliest search"
        yield (
            f"We treated {first} as incomplete, since it had fewer documents than the year before."
            if field.is_end_guessed
            else f"{which} unfinished at the time of the {search}."
        )


def _respelling(study: Study) -> Iterator[str]:
    decisions = respellings(study)
    for kind in dict.fromkeys(one.of for one in decisions):
        own = [one for one in decisions if one.of == kind]
        typed = [into for one in own if not one.file for _, into in one.joined]
        done = [
            f"applied a thesaurus of {some(len(one.joined), 'line')}" for one in own if one.file
        ]
        for verb, count, noun in (
            ("joined or renamed", len(typed) - typed.count(""), "name"),
            ("left out", typed.count(""), "name"),
            ("parted", sum(len(one.parted) for one in own), "spelling"),
        ):
            if count:
                done.append(f"{verb} {some(count, noun)}")
        yield f"Among the {KINDS[kind].plural}, we {listed(done)}."


def h_index_methods(study: Study) -> Iterator[str]:
    if field_in(study).has_citations:
        yield "The h-index (Hirsch, 2005) was computed from the collection's documents alone."


def network_methods(name: str, study: Study) -> Iterator[str]:
    choice = network_choice(study, name)
    counted = (
        "fractional counting (Perianes-Rodriguez et al., 2016)"
        if choice.fractional
        else "full counting"
    )
    yield (
        f"In the networks, names were linked by the documents that they share, with {counted}, and "
        "links were normalised by association strength (van Eck and Waltman, 2009). The networks "
        "were laid out by VOS mapping (van Eck and Waltman, 2010), and clustered by the Louvain "
        "method (Blondel et al., 2008)."
    )
    which = {"reference": "co-citation network (Small, 1973)", "keyword": "co-occurrence network"}
    found = field_in(study).incidence(choice.kind)
    shown, reached = linked_names(found, choice.threshold), (found.counts >= choice.threshold).sum()
    some_of = f"{len(shown)} of " if reached > MOST_NODES else ""
    unless = ", unless they had no link" if len(shown) < reached <= MOST_NODES else ""
    yield (
        f"The {which.get(name, f'{name} collaboration network')} included {some_of}the "
        f"{KINDS[choice.kind].plural} {_at_least(name, choice.threshold)}{unless}."
    )


def rising_methods(study: Study) -> Iterator[str]:
    yield (
        f"For each of the {KINDS[keyword_kind(study)].plural} with at least {RARE_KEYWORD} "
        f"documents, we sought the run of up to {LONGEST_BURST} years in which its share of the "
        "documents with keywords was most improbably high, by a binomial test with a Bonferroni "
        "correction for the number of runs. We call that run a burst if it passed at a false "
        "discovery rate of 5% over the keywords (Benjamini and Hochberg, 1995)."
    )


def gap_limitations(kind: str, study: Study) -> Iterator[str]:
    field = field_in(study)
    if (share := 1 - coverage(field, kind) / len(field.rows)) >= _WORTH_SAYING:
        plural = KINDS[kind].plural
        yield (
            f"The counts of {plural} leave out the {share:.0%} of documents whose records give "
            "none."
        )


def keyword_limitations(study: Study) -> Iterator[str]:
    return gap_limitations(keyword_kind(study), study)


def author_limitations(study: Study) -> Iterator[str]:
    yield (
        "Authors were identified from their records, so some namesakes may be counted as one "
        "person, and some people as two."
    )
    yield from gap_limitations("author", study)


def citation_limitations(study: Study) -> Iterator[str]:
    yield "Citation counts favour older documents, which have had longer to be cited."
