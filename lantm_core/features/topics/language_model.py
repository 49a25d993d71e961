"""Names and summaries from the user's own OpenAI-compatible server.

Until they are accepted, they stay out of the project's file.
"""

import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import requests
from pydantic import AliasPath, BaseModel, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from urllib3.exceptions import HTTPError, ReadTimeoutError

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.core.prose import listed
from lantm_core.core.topics import Edit, Members, Topics
from lantm_core.features.topics.documents import topic_documents
from lantm_core.project.project import Project
from lantm_core.training.topics.edits import LONGEST_NOTE
from lantm_core.training.topics.relevance import relevant_words, word_marginal

INSTRUCTION = (
    "You name the topics that a topic model found in a collection of documents. Reply with one "
    'JSON object and nothing else. Its "name" is a name for the topic, of two to six words. Its '
    '"summary" says in two sentences what the topic is about. Name what most of its documents '
    "share, never a place, species or project that only a few have. Each word is given with the "
    "share of the documents that use it. Say nothing twice, and spell out an acronym only as the "
    "documents do. Write plain text, in the language of the topic's words."
)
SECONDS_TO_ANSWER = 120  # a local server may have to load its model first
_SECONDS_TO_CONNECT = 10
_MOST_BYTES = 1_000_000
_LONGEST_WAIT = 30  # seconds, when a server asks for a pause
_MOST_TOKENS = 4_000  # some models think aloud before they answer
_LONGEST_NAME, _LONGEST_SUMMARY = 100, 800
_OWN_MACHINE = "localhost,127.0.0.1,::1"  # what is meant for it must not leave through a proxy
_REFUSED_OPTIONS = (400, 422)
_NAME = "proposed-names"
_WORDS, _KEYWORDS, _TITLES = 10, 8, 8
_DOCUMENTS_FOR_KEYWORDS = 500
_LONGEST_TEXT = 200
_FAILURES_IN_A_ROW = 3


class Server(BaseSettings):
    """The owner of the machine may give these in LANTM_LLM_URL, _MODEL and _KEY."""

    model_config = SettingsConfigDict(env_prefix="LANTM_LLM_", env_ignore_empty=True)

    url: str = ""
    model: str = ""
    key: SecretStr = SecretStr("")


class Naming(BaseModel):
    name: str
    summary: str


class _Message(BaseModel):
    content: str | None = None


class _Completion(BaseModel):
    """The first of a reply's choices."""

    message: _Message = Field(validation_alias=AliasPath("choices", 0, "message"))
    finish: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))


class _Reply(NamedTuple):
    status: int
    body: bytes
    pause: int | None  # the seconds of Retry-After


def chat_address(url: str) -> str:
    """From an address as the servers print it, with or without /v1."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        is_plain = not (parts.username or parts.query or parts.fragment) and parts.port != 0
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
            return f"{parts.scheme}://{parts.netloc}{path}/chat/completions"
    raise LantmError(
        "That is not a server's address. Write it as in http://localhost:11434/v1, without a key."
    )


class LanguageModel:
    def __init__(self, server: Server) -> None:
        self._address, self._model = chat_address(server.url), server.model.strip()
        self._is_local = urlsplit(self._address).hostname in _OWN_MACHINE.split(",")
        self._key = server.key.get_secret_value().strip()
        if not re.fullmatch(r"[!-~]*", self._key):  # the HTTP library would print it in its refusal
            raise LantmError("That is not a key for the server. Copy it again, or remove it.")
        schema = Naming.model_json_schema()
        schema["additionalProperties"] = False
        # A server that keeps to these stops a model that rambles, just past what we would keep.
        for field, longest in (("name", _LONGEST_NAME), ("summary", _LONGEST_SUMMARY)):
            schema["properties"][field]["maxLength"] = longest + 1
        self._options: dict[str, Any] = {
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "topic", "strict": True, "schema": schema},
            },
        }

    def name(self, asked: str) -> Naming | None:
        """None if the model's answer is no name. A fault of the server raises LantmError."""
        reply = self._post(asked)
        while reply.status in _REFUSED_OPTIONS and self._options:
            # Each is unknown to some server or model, and the refusal mostly names which.
            named = [option for option in self._options if option.encode() in reply.body]
            for option in named or list(self._options):
                del self._options[option]
            reply = self._post(asked)
        if reply.status == 429 and reply.pause is not None and reply.pause <= _LONGEST_WAIT:
            time.sleep(reply.pause)
            reply = self._post(asked)
        if reply.status != 200:
            raise LantmError(_refusal(reply))
        try:
            choice = _Completion.model_validate_json(reply.body)
        except ValidationError:
            raise LantmError(
                "The server's reply is not that of an OpenAI-compatible one. Check its address."
            ) from None
        naming = _naming(choice.message.content or "")
        if naming is None and choice.finish == "length":
            raise LantmError(
                "The model used up its tokens before it gave a name, as reasoning models do when "
                "they think at length. Choose another model, or turn its thinking off."
            )
        return naming

    def _post(self, asked: str) -> _Reply:
        said = {"system": INSTRUCTION, "user": asked}
        messages: list[Any] = [{"role": role, "content": text} for role, text in said.items()]
        deadline, body = time.monotonic() + SECONDS_TO_ANSWER, b""
        try:
            with requests.post(
                self._address,
                json={"model": self._model, "messages": messages, **self._options},
                auth=self._sign,  # which also keeps a .netrc file's password at home
                timeout=(_SECONDS_TO_CONNECT, SECONDS_TO_ANSWER),
                proxies={"no_proxy": _OWN_MACHINE} if self._is_local else None,
                allow_redirects=False,
                stream=True,
            ) as reply:
                while len(body) < _MOST_BYTES and (more := reply.raw.read1(2**16, True)):
                    body += more
                    if time.monotonic() > deadline:
                        raise requests.ReadTimeout
                pause = reply.headers.get("Retry-After", "")
                return _Reply(reply.status_code, body, int(pause) if pause.isdecimal() else None)
        except (requests.ReadTimeout, ReadTimeoutError):
            raise LantmError(
                f"The server did not answer in {SECONDS_TO_ANSWER} seconds. Try a smaller model."
            ) from None
        except (requests.RequestException, HTTPError):
            raise LantmError(
                "The language model's server can't be reached. Start it, or check its address."
            ) from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request


def _refusal(reply: _Reply) -> str:
    """The server's own words are not repeated: they may hold the key."""
    status = reply.status
    if status == 429 and reply.pause is not None:
        return f"The server limits how often it may be asked. Try again in {reply.pause:,} seconds."
    if status in (401, 403):
        return "The server wants a key, or did not accept this one. Copy it again."
    if status == 429 or status >= 500:
        return (
            f"The server is busy, out of credit or has a fault (error {status}). Try again later."
        )
    return (
        f"The server refused the request (error {status}). Check its address and the model's name."
    )


def _naming(answer: str) -> Naming | None:
    """Models put thoughts and code fences around their JSON."""
    answer = answer.rpartition("</think>")[2]
    with suppress(ValidationError):
        found = Naming.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
        name, summary = _one_line(found.name).strip(' *#".'), _one_line(found.summary)
        if len(name) <= _LONGEST_NAME and any(map(str.isalpha, name)):
            cut = summary[: _LONGEST_SUMMARY - 1] + "…"
            return Naming(name=name, summary=summary if len(summary) <= _LONGEST_SUMMARY else cut)
    return None


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


class Proposal(BaseModel):
    members: Members  # so that it lapses when its topic is merged
    name: str
    summary: str
    model: str
    after: int = 0  # how many edits the project had when it came

    def edits(self, topics: Topics) -> list[Edit]:
        """The name, and the summary after whatever the topic's note holds."""
        column = topics.members.index(self.members)
        topic, note = (topics.numbers[column],), topics.notes[column]
        edits = [Edit(action="rename", topics=topic, name=self.name, named_by=self.model)]
        if self.summary not in note:
            longer = f"{note} {self.summary}".strip()[:LONGEST_NOTE]
            edits.append(Edit(action="note", topics=topic, name=longer))
        return edits


class _Proposals(BaseModel):
    waiting: list[Proposal]


def proposals(project: Project) -> dict[int, Proposal]:
    """Those that wait, by topic number. An accepted one waits again if that is undone."""
    stored, topics = {proposal.members: proposal for proposal in _stored(project)}, project.topics
    pairs, edits = zip(topics.numbers, topics.members, strict=True), project.edits
    own = {number: stored[members] for number, members in pairs if members in stored}
    return {n: one for n, one in own.items() if one.edits(topics)[0] not in edits[one.after :]}


def replace_proposals(project: Project, old: Sequence[Proposal], new: Sequence[Proposal]) -> None:
    """A topic has one at most, so each of `new` also takes the place of its topic's."""
    gone = {proposal.members for proposal in (*old, *new)}
    with project.private.lock():
        others = [other for other in _stored(project) if other.members not in gone]
        project.private.write_json(_NAME, _Proposals(waiting=[*others, *new]))


def _stored(project: Project) -> list[Proposal]:
    store = project.private
    return store.read_json(_NAME, _Proposals).waiting if store.has(_NAME) else []


def topic_question(project: Project, number: int) -> str:
    """With INSTRUCTION, all that is sent of a topic.

    The titles are spread over it: the most typical are too alike.
    """
    run, topics, column = project.run, project.topics, project.topics.column(number)
    rows = topic_documents(run, topics, number)
    best = relevant_words(topics.phi[[column]], word_marginal(run.fit), _WORDS)[0]
    shares = run.dataset.counts[rows][:, best].getnnz(axis=0) / max(len(rows), 1)
    documents = run.corpus.documents.iloc[rows[:_DOCUMENTS_FOR_KEYWORDS]]
    cells = documents.get("author_keywords", ())
    keywords = Counter(word.strip().casefold() for cell in cells for word in cell.split(";"))
    del keywords[""]
    spread = np.unique(np.linspace(0, len(rows) * 2 // 3, min(_TITLES, len(rows)), dtype=int))
    words = zip(topics.words[column], shares, strict=True)
    lines = ["Words: " + ", ".join(f"{word} ({share:.0%})" for word, share in words)]
    if commonest := [word[:_LONGEST_TEXT] for word, _ in keywords.most_common(_KEYWORDS)]:
        lines.append(f"Authors' keywords: {', '.join(commonest)}")
    titles = (title[:_LONGEST_TEXT].split() for title in run.corpus.headings.iloc[rows[spread]])
    return "\n".join([*lines, "Some of its documents:", *(f"- {' '.join(t)}" for t in titles)])


def propose_names(
    project: Project, server: Server, numbers: Sequence[int], progress: Progress = silent
) -> None:
    """Each proposal is saved as it comes, so a fault or a cancellation loses none."""
    model = LanguageModel(server)
    unnamed: list[int] = []
    in_a_row = 0
    for done, number in enumerate(numbers):
        if number not in project.topics.numbers:  # merged or hidden meanwhile
            continue
        progress(Step("Asking for names", done, len(numbers)))
        members = project.topics.members[project.topics.column(number)]
        if naming := model.name(topic_question(project, number)):
            given = dict(naming) | {"model": server.model, "after": len(project.edits)}
            replace_proposals(project, (), [Proposal(members=members, **given)])
            in_a_row = 0
            continue
        unnamed.append(number)
        if (in_a_row := in_a_row + 1) == _FAILURES_IN_A_ROW:
            break
    if unnamed:
        raise LantmError(
            f"The model's answer was no name for {'topics' if len(unnamed) > 1 else 'topic'} "
            f"{listed(map(str, unnamed))}. Try a larger model, or one that follows instructions."
        )
