import itertools
import json
import time

import pytest

from lantm_core.core.errors import LantmError
from lantm_core.core.topics import Edit
from lantm_core.features.topics import language_model
from lantm_core.features.topics.language_model import (
    INSTRUCTION,
    LanguageModel,
    Server,
    chat_address,
    proposals,
    propose_names,
    topic_question,
)
from lantm_core.project.archive import packed
from tests.support.chat import chat_server, completion, naming
from tests.support.manuscripts import methods_of

KEY = "sk-secret-7Hq2"


def ask(answer):
    with chat_server(answer) as (url, _):
        return LanguageModel(Server(url=url, model="tiny", key=KEY)).name("Words: reef")


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_an_address_is_taken_as_servers_print_it(ending):
    assert chat_address(f"http://localhost:8{ending}") == "http://localhost:8/v1/chat/completions"


@pytest.mark.parametrize("url", ["", "localhost:80", "file:///a", "http://a:b@c", "http://a:b"])
def test_anything_else_is_refused(url):
    with pytest.raises(LantmError, match="not a server's address"):
        chat_address(url)


def test_what_is_sent_is_what_was_shown_and_the_methods_name_the_model(project):
    project.add_edit(Edit(action="note", topics=(1,), name="Mine."))
    with chat_server(lambda request: naming("<b>Reefs</b>")) as (url, requests):
        propose_names(project, Server(url=url, model="tiny", key=KEY), [1, 2, 3])
    sent = [[message["content"] for message in request["messages"]] for request in requests]
    assert sent == [[INSTRUCTION, topic_question(project, number)] for number in (1, 2, 3)]
    assert {request["key"] for request in requests} == {f"Bearer {KEY}"}
    assert "<b>Reefs</b>" not in project.topics.names

    project.add_edit(*proposals(project)[1].edits(project.topics))
    assert project.topics.names[0] == "<b>Reefs</b>"
    assert project.topics.notes[0] == "Mine. It is about that. And no more."
    assert "language model tiny proposed the names of 1 of" in methods_of(project)
    assert "ourselves" not in methods_of(project)
    files = [path.read_bytes() for path in project.folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in [*files, packed(project)])
    project.add_edit(Edit(action="merge", topics=(2, 3)))
    assert not proposals(project)
    project.undo_edit()
    project.undo_edit()
    assert list(proposals(project)) == [1, 2, 3]


def test_a_model_that_rambles_is_stopped_by_a_server_that_keeps_to_the_schema():
    def rambling(request, field):
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        answer = {"name": "Reefs", "summary": "Corals.", field: "a" * fields[field]["maxLength"]}
        return completion(json.dumps(answer))

    assert ask(lambda request: rambling(request, "summary")).summary.endswith("a…")
    assert ask(lambda request: rambling(request, "name")) is None


def test_what_is_meant_for_this_machine_goes_through_no_proxy(monkeypatch):
    with chat_server(lambda request: naming("Proxy")) as (proxy, _):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "example.org")
        assert ask(lambda request: naming("Reefs")).name == "Reefs"


def test_thoughts_and_fences_around_an_answer_are_dropped():
    text = '<think>{"a"}</think>```json\n{"name": "**Coral\\n reefs**", "summary": "A\\u0000b."}```'
    assert dict(ask(lambda request: completion(text))) == {"name": "Coral reefs", "summary": "A b."}


def test_a_server_that_refuses_the_options_is_asked_without_them():
    assert ask(lambda r: (400, b"") if "response_format" in r else naming("Reefs")).name == "Reefs"


def test_only_the_option_that_a_server_refuses_is_left_out():
    def answer(request):
        if "max_tokens" in request:
            return 400, b'{"error": {"param": "max_tokens", "code": "unsupported_parameter"}}'
        return naming("Reefs" if "response_format" in request else "Unguided")

    assert ask(answer).name == "Reefs"


def test_a_short_pause_that_the_server_asks_for_is_made():
    replies = iter([(429, b"", {"Retry-After": "0"}), naming("Reefs")])
    assert ask(lambda request: next(replies)).name == "Reefs"


@pytest.mark.parametrize(
    "reply", [completion("Sure!"), completion(None), naming("?"), naming("word " * 40), naming(3)]
)
def test_nonsense_is_no_name(reply):
    assert ask(lambda request: reply) is None


def drip():
    while True:
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: (401, KEY.encode()), "key"),
        (lambda request: (404, b""), "model's name"),
        (lambda request: (307, b""), "error 307"),
        (lambda request: (429, b"", {"Retry-After": "600"}), "600 seconds"),
        (lambda request: completion(None, "length"), "tokens"),
        (lambda request: (503, b""), "busy"),
        (lambda request: (200, b"<html>"), "OpenAI-compatible"),
        (lambda request: (200, itertools.repeat(b"x" * 2**18)), "OpenAI-compatible"),
    ],
)
def test_a_fault_of_the_server_is_a_message(answer, cause):
    with pytest.raises(LantmError, match=cause) as caught:
        ask(answer)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    "answer", [lambda r: (200, drip()), lambda r: time.sleep(0.4) or naming("A")]
)
def test_a_slow_server_is_given_up(answer, monkeypatch):
    monkeypatch.setattr(language_model, "SECONDS_TO_ANSWER", 0.1)
    with pytest.raises(LantmError, match="did not answer"):
        ask(answer)


def test_a_server_that_has_stopped_or_rambles_loses_no_earlier_proposal(project):
    replies = itertools.chain([naming("Reefs")], itertools.repeat(completion("Hm.")))
    with chat_server(lambda request: next(replies)) as (url, _):
        server = Server(url=url, model="tiny")
        with pytest.raises(LantmError, match="no name for topics 2, 3 and 4"):
            propose_names(project, server, project.topics.numbers)
    with pytest.raises(LantmError, match="can't be reached"):
        propose_names(project, server, [2])
    assert list(proposals(project)) == [1]
    assert project.edits == ()
