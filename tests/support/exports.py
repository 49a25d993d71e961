"""The three papers of `papers`, in the formats that are less usual than Scopus's CSV."""

import io
import json
from html import escape
from textwrap import fill

import docx

from tests.support.papers import PAPERS, cited, references, ris, table


def each(write, preamble=""):
    return preamble + "".join(write(p, number) for number, p in enumerate(PAPERS, 1))


def rows(names, values, **dialect):
    return table([dict(zip(names.split("|"), values(p), strict=True)) for p in PAPERS], **dialect)


def word(text):
    document, data = docx.Document(), io.BytesIO()
    for line in text.split("\n"):
        document.add_paragraph(line)
    document.save(data)
    return data.getvalue()


def _ris(p, *, kind="TY  - JOUR\n", doi="DO", year="PY", more="", end="ER  - \n"):
    return (
        f"AU  - {p.surname}, A.\nAU  - Author, B.\nTI  - {p.title}\nAB  - {p.abstract}\n{kind}"
        f"JO  - Journal X\n{year}  - {p.year}\n{doi}  - {p.doi}\n{more}{end}\n"
    )


def _typed(p, **changes):
    return "TY  - JOUR\n" + _ris(p, kind="", **changes)


def _scopus_text(p, _):
    return (
        f"{p.surname} A., Author B.\nAUTHOR FULL NAMES: {p.surname}, Anna (1); Author, Bo (2)\n"
        f"1; 2\n{p.title}\n({p.year}) Journal X, 1 (2), pp. {p.page} - 99, Cited 3 times.\n"
        f"DOI: {p.doi}\nhttps://www.scopus.com/inward/record.uri?eid=2-s2.0-{p.page}\n\n"
        f"ABSTRACT: {p.abstract}\nREFERENCES: {'; '.join(references(p, 'scopus 2023'))}\n"
        "DOCUMENT TYPE: Article\nSOURCE: Scopus\n\n"
    )


def _old_scopus_text(p, _):
    listed = ";\n".join([*references(p, "scopus old"), "(2001) A book without an author"])
    return (
        f"{p.surname}, A., Author, B.\n{p.title}\n({p.year}) Journal X, 1, art. no. 7. Cited 1 "
        f"time.\nhttps://www.scopus.com/inward/record.uri?eid=2-s2.0-{p.page}\n\nDOI: {p.doi}\n"
        f"ABSTRACT: {p.abstract}\nREFERENCES: {listed}\nSOURCE: Scopus\n"
    )


def _pubmed_xml(p, _):
    # Many references have neither a title nor a DOI, only the PMID.
    listed = "".join(
        f"<Reference><Citation>J X. {one.year} May;1(2):{one.page}-99</Citation><ArticleIdList>"
        f'<ArticleId IdType="pubmed">{one.page}</ArticleId></ArticleIdList></Reference>'
        for one in cited(p)
    )
    first, rest = p.title.split(" ", 1)
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{p.page}</PMID><Article><Journal><JournalIssue>"
        f"<PubDate><MedlineDate>{p.year} Dec-{p.year + 1} Jan</MedlineDate></PubDate>"
        f"</JournalIssue><Title>Journal X</Title></Journal><ArticleTitle><i>{first}</i> {rest}"
        f"</ArticleTitle><Abstract><AbstractText>We</AbstractText><AbstractText>{p.abstract[3:]}"
        "</AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract><AuthorList>"
        f"<Author><LastName>{p.surname}</LastName><ForeName>A</ForeName></Author><Author>"
        "<CollectiveName>Author Group</CollectiveName></Author></AuthorList></Article>"
        "<CommentsCorrectionsList><CommentsCorrections><PMID>1</PMID></CommentsCorrections>"
        "</CommentsCorrectionsList></MedlineCitation><PubmedData><ArticleIdList>"
        f'<ArticleId IdType="doi">{p.doi}</ArticleId></ArticleIdList>'
        f"<ReferenceList>{listed}</ReferenceList></PubmedData></PubmedArticle>"
    )


def _pubmed_abstract(p, number):
    paragraphs = [
        f"{number}. Journal X. {p.year} Jan;1(2):{p.page}-99. doi: {p.doi}. Epub 2001 May 1.",
        *(p.title, "[Article in French]", f"{p.surname} A(1)(2), Author B(2)."),
    ]
    return (
        "\n\n".join(fill(paragraph, 45) for paragraph in paragraphs)
        + "\n\nAuthor information:\n(1)Univ Oslo, Oslo,\nNorway.\n(2)Univ Lima, Lima, Peru.\n\n"
        f"Comment in\n    J Y. 2022;1:1.\n\n{fill(p.abstract, 45)}\n\n© 2020 The authors.\n\n"
        f"DOI: {p.doi}\nPMID: {p.page} [Indexed for MEDLINE]\n\n"
        "Conflict of interest statement: None.\n\n\n"
    )


def _endnote_xml(p, number):
    def styled(tag, text):
        return f'<{tag}><style face="normal">{text}</style></{tag}>'

    return (
        f"<record><rec-number>{number}</rec-number><contributors><authors>"
        f"{styled('author', f'{p.surname}, A.')}{styled('author', 'Author, B.')}</authors>"
        f"</contributors><titles>{styled('title', p.title)}{styled('secondary-title', 'Journal X')}"
        f"</titles><dates>{styled('year', p.year)}</dates>{styled('abstract', p.abstract)}"
        f"{styled('electronic-resource-num', p.doi)}</record>"
    )


def _proquest(p, number):
    return (
        f"{'_' * 60}\n\nDocument {number} of 3\n\n{p.title}\n\nAuthor: {p.surname}, A; Author, B"
        f"\n\nhttps://example.org/{number}\n\nAbstract: {p.abstract}\n\nLinks: none\n\n"
        f"Full text: Not available.\n\nTitle: {p.title}\n\nPublication title: Journal X; Oslo\n\n"
        f"Publication year: {p.year}\n\nPlace of publication: Oslo\n\nDOI: {p.doi}\n\n"
        f"Source type: Scholarly Journal\n\nProQuest document ID: {p.page}\n\n"
    )


def _grid(names, values, row, cell):
    lines = [names.split("|"), *map(values, PAPERS)]
    return "".join(row.format("".join(cell.format(escape(str(v))) for v in one)) for one in lines)


def _usual(p, authors="{}, A.; Author, B."):
    return p.title, authors.format(p.surname), "Journal X", p.year, p.doi, p.abstract


_CNKI = "Title-题名|Author-作者|Source-文献来源|Year-年|DOI-DOI|Summary-摘要|SrcDatabase-来源库"
_OVID_SEARCH = "Database: Ovid MEDLINE(R) ALL\nSearch Strategy:\n" + "1  moss.mp. (12)\n" * 40

# For each, the name that users are shown, and the file.
LINKED = {
    "Scopus text": ("Scopus plain text", each(_scopus_text, "Scopus\nEXPORT DATE: 1 May 2024\n\n")),
    "old Scopus text": ("Scopus plain text", each(_old_scopus_text, "Scopus\nEXPORT DATE:1 May\n")),
    "PubMed XML": (
        "PubMed XML",
        each(
            _pubmed_xml,
            '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">'
            "\n<PubmedArticleSet>",
        )
        + "</PubmedArticleSet>",
    ),
    "PsycINFO": (
        "RIS",
        each(
            lambda p, n: (
                f"{n}. \n" + _typed(p, more="".join(f"M1  - {r}\n" for r in references(p, "apa")))
            )
        ),
    ),
    "Scopus's notes in EndNote": (
        "EndNote XML",
        each(
            lambda p, n: _endnote_xml(p, n).replace(
                "</record>",
                f"<notes>Cited By :3&#xD;References: {'; '.join(references(p, 'scopus old'))}"
                "</notes></record>",
            ),
            "<xml><records>",
        )
        + "</records></xml>",
    ),
    "Scopus in Chinese": (
        "Scopus CSV",
        rows(
            "文献标题|Author full names|来源出版物名称|年份|DOI|摘要|参考文献|EID",
            lambda p: (
                *_usual(p, "{}, Anna (1); Author, Bo (2)"),
                *("; ".join(references(p, "scopus 2023")), f"2-s2.0-{p.page}"),
            ),
        ),
    ),
    "OpenAlex's site": (
        "OpenAlex CSV",
        rows(
            "Title|Author|Source|Year|DOI|Abstract|Work ID|Cites",
            lambda p: (
                *_usual(p, "Anna {}|Bo Author"),
                *(f"W100{p.page}", "|".join(f"W100{one.page}" for one in cited(p))),
            ),
        ),
    ),
    "bibliometrix": (
        "bibliometrix CSV",
        rows(
            "TI|AU|SO|PY|DI|AB|CR_raw|CR|Date.Published|DB",
            lambda p: (
                *_usual(p, "{} A;Author B"),
                *(";".join(references(p, "wos with doi")), "NA", "2001-01-01", "ISI"),
            ),
        ),
    ),
}
UNLINKED = {
    "TY not first": ("RIS", each(lambda p, _: _ris(p))),
    "no TY": ("RIS", each(lambda p, n: f"C1  - {n}\n" + _ris(p, kind=""))),
    "no ER": ("RIS", each(lambda p, _: _typed(p, end=""))),
    "neither TY nor ER": ("RIS", each(lambda p, _: _ris(p, kind="", end=""))),
    "one space": ("RIS", each(lambda p, _: _typed(p)).replace("  - ", " - ")),
    "doubled line ends": ("RIS", each(lambda p, _: _typed(p)).replace("\n", "\r\r\n")),
    "joined end to end": ("RIS", each(lambda p, _: "\ufeff" + _typed(p).rstrip("\n"))),
    "NUL": ("RIS", each(lambda p, _: _typed(p)).replace("We study", "We\0 study") + "\0" * 9),
    "retyped": (
        "RIS",
        each(lambda p, _: _typed(p)).replace("AB  - We study", "AB\xa0\xa0– We\xa0study"),
    ),
    "separate accents": ("RIS", each(lambda p, _: _typed(p)).replace("é", "e\u0301")),
    "longer tags": ("RIS", each(lambda p, _: _typed(p, doi="DOI", more="PMCID  - PMC1\n"))),
    "DOI in L3": ("RIS", each(lambda p, _: _typed(p, doi="L3"))),
    "DOI in M3": ("RIS", each(lambda p, _: _typed(p, doi="M3"))),
    "Early Access": ("RIS", each(lambda p, _: _typed(p, year="C6", more="DA  - DEC 15\n"))),
    "Cochrane's RIS": ("RIS", each(lambda p, n: f"Record #{n} of 3\nProvider: W\n\n" + _typed(p))),
    "RIS in Word": ("RIS", word(each(lambda p, _: _typed(p)))),
    "EndNote": (
        "EndNote tagged",
        each(
            lambda p, _: (
                f"%0 Journal Article\n%A {p.surname}, A.\n%A Author, B.\n%T {p.title}\n"
                f"%J Journal X\n%D {p.year}\n%X {fill(p.abstract, 40)}\n%@ 1234-5678\n"
                f"%U https://doi.org/{p.doi}\n\n"
            )
        ),
    ),
    "EndNote XML": ("EndNote XML", each(_endnote_xml, "<xml><records>") + "</records></xml>"),
    "RefWorks": (
        "CNKI RefWorks",
        each(
            lambda p, _: (
                f"RT Journal Article\nSR 1\nA1 {p.surname} A;Author B;\nT1 {p.title}\n"
                f"JF Journal X\nYR {p.year}\nvo 1\nAB {p.abstract}\nDO {p.doi}\nDS CNKI\n\n"
            )
        ),
    ),
    "NoteExpress": (
        "NoteExpress",
        each(
            lambda p, _: (
                "{Reference Type}: Journal Article\n"
                + "".join(
                    f"{{{name}}}: {value}\n"
                    for name, value in zip(
                        ["Title", "Author", "Journal", "Year", "DOI", "Abstract"],
                        _usual(p),
                        strict=True,
                    )
                )
            )
        ),
    ),
    "CNKI's own": (
        "CNKI text",
        each(
            lambda p, _: "".join(
                f"{name}:  {value}\n"
                for name, value in zip(_CNKI.split("|"), [*_usual(p), "期刊"], strict=True)
            )
        ),
    ),
    "CNKI's xls": (
        "CNKI HTML table",
        '<meta charset="utf-8"/><html><body><table><tr><td colspan="7">My search</td></tr>'
        + _grid(_CNKI, lambda p: [*_usual(p), "期刊"], "<tr>{}", "<td>{}"),
    ),
    "Excel's old XML": (
        "Excel",
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        "<Worksheet><Table>"
        + _grid(
            "Titre|Auteurs|Revue|Année|DOI|Résumé",
            _usual,
            "<Row>{}</Row>",
            "<Cell><Data>{}</Data></Cell>",
        )
        + "</Table></Worksheet></Workbook>",
    ),
    "Cochrane": (
        "Cochrane plain text",
        each(
            lambda p, n: (
                f"Record #{n} of 3\nID: CN-{n}\nAU: {p.surname} A\nAU: Author B\nTI: {p.title}\n"
                f"SO: Journal X\nYR: {p.year}\nDOI: {p.doi}\nAB: {p.abstract}\nUS: a link\n\n\n"
            )
        ),
    ),
    "ProQuest": (
        "ProQuest text",
        each(_proquest, f"{'_' * 60}\nSearch Strategy\n") + f"{'_' * 60}\nContact us at: a link\n",
    ),
    "Ovid's tags": (
        "Ovid text",
        each(
            lambda p, n: (
                f"<{n}. >\nVN  - Ovid Technologies\nUI  - {p.page}\nAU  - {p.surname} A [Author]\n"
                f"AU  - Author B\nTI  - {p.title}. [Review]\nSO  - Journal X. 1(2):1999-2001, "
                f"{p.year} Mar.\nID  - moss\nAB  - {p.abstract}\n"
                f"DO  - https://dx.doi.org/{p.doi}\n\n"
            )
        ),
    ),
    "Ovid's labels": (
        "Ovid text",
        each(
            lambda p, n: (
                f"<{n}>\nUnique Identifier\n  {p.page}\nTitle\n  {p.title}\nSource\n  Journal X. "
                f"1(2):5-9, 2001 Mar.\nAuthors\n  {p.surname} A.  Author B.\nAbstract\n  "
                f"{p.abstract}\nDigital Object Identifier\n  {p.doi}\nYear of Publication\n  "
                f"{p.year}\n\n"
            ),
            _OVID_SEARCH,
        ),
    ),
    "Ovid's table": (
        "Ovid CSV",
        rows("TI|AU|SO|YR|DO|AB|UI", lambda p: (*_usual(p, "{} A\n\nAuthor B"), p.page)),
    ),
    "PubMed's abstracts": ("PubMed abstracts", each(_pubmed_abstract)),
    "ERIC": (
        "MEDLINE",
        each(
            lambda p, n: (
                f"OWN - ERIC\nTI  - {p.title}\nAU  - {p.surname}, A\nAU  - Author, B\n"
                f"JT  - Journal X\nOID - EJ{n}\nDP  - Mar {p.year}\nAB  - {p.abstract}\n"
                f"AID - https://doi.org/{p.doi}\n\n"
            )
        ),
    ),
    "Publish or Perish": (
        "Publish or Perish CSV",
        rows(
            "Title|Authors|Source|Year|DOI|Abstract|Cites|GSRank",
            lambda p: (*_usual(p, "A {}, B Author, ..."), 2, 1),
        ),
    ),
    "Springer": (
        "Springer CSV",
        rows(
            "Item Title|Authors|Publication Title|Publication Year|Item DOI|Abstract",
            lambda p: _usual(p, "Anna {}Bo McAuthor"),
        ),
    ),
    "IEEE Xplore": (
        "IEEE Xplore CSV",
        rows(
            "Document Title|Authors|Publication Title|Publication Year|DOI|Abstract|IEEE Terms",
            lambda p: (*_usual(p), "Graphs"),
        ),
    ),
    "Embase": (
        "Embase CSV",
        '"SEARCH QUERY","moss:ti"\n-----\n\n'
        + rows(
            "Title|Author Names|Source title|Publication Year|DOI|Abstract|PUI",
            lambda p: (*_usual(p, "{} A., Author B.C."), f"L{p.page}"),
        ),
    ),
    "EBSCO": (
        "EBSCO CSV",
        "Article Title,Author,Journal Title,Publication Date,DOI,Abstract,PLink\n"
        + each(
            lambda p, _: (
                f'"{p.title}","{p.surname}, A. ; Author, B.",Journal X,="Jun{p.year}",'
                f'="{p.doi}","{p.abstract}",link\n'
            )
        ),
    ),
    "RefWorks' table": (
        "TSV",
        rows(
            "Title Primary|Authors, Primary|Periodical Full|Pub Year|DOI|Abstract",
            _usual,
            delimiter="\t",
        ),
    ),
    "a table that holds records": (
        "CSV",
        rows("title|authors|journal|year|doi|abstract|ris", lambda p: (*_usual(p), "\n" + ris())),
    ),
    "an answer wrapped twice": (
        "JSON",
        json.dumps(
            {
                "hitCount": 3,
                "resultList": {
                    "result": [
                        dict(
                            zip(
                                "title authorString journalTitle pubYear doi abstractText".split(),  # noqa: SIM905
                                _usual(p),
                                strict=True,
                            )
                        )
                        for p in PAPERS
                    ]
                },
            }
        ),
    ),
}
