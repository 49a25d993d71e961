import gzip
import json
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from huggingface_hub import constants, errors

from lantm_core import models
from lantm_core.core.errors import CancelledError
from lantm_core.core.progress import silent
from lantm_core.core.settings.vectors import ENGLISH_VECTORS, MULTILINGUAL_VECTORS
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.models.vectors import VectorsError, hub, lookup, word_vectors
from tests.support.reviews import review_dataset, supervised

TABLE = {"Tree": [0, 0, 1], "tree": [3, 4, 0], "Zürich": [0, 1, 0], "new_york": [1, 0, 0]}
TEXT = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in TABLE.items()).encode()
BINARY = b"4 3\n" + b"".join(
    word.encode() + b" " + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in TABLE.items()
)
FILES = {
    "glove": TEXT,
    "windows": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b" \r\n") + b"\r\n",
    "tabs": TEXT.replace(b" ", b"\t"),
    "spaced word": TEXT + b"tree house 9 9 9\n",
    "word2vec text": b"4 3\n" + TEXT,
    "word2vec binary": BINARY,
    "gzip": gzip.compress(BINARY),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_vectors(kind, tmp_path):
    (tmp_path / "vectors").write_bytes(FILES[kind])
    words = ["tree", "zürich", "new york", "big tree", "absent"]
    expected = [[0.6, 0.8, 0], [0, 1, 0], [1, 0, 0], [0.6, 0.8, 0], [0, 0, 0]]
    assert word_vectors(str(tmp_path / "vectors"), words) == pytest.approx(
        np.array(expected), abs=1e-3
    )


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"id,text\n1,a tree\n",
        BINARY[:-9],
        gzip.compress(TEXT, mtime=0)[:-12],
        b"a 1 2\ntree 1\n",
        b"tree nan 1\n",
    ],
)
def test_a_damaged_file_is_named(content, tmp_path):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(VectorsError, match=r"bad\.txt.*--vectors none"):
        word_vectors(str(tmp_path / "bad.txt"), ["tree"])


def test_a_file_is_read_once_until_it_changes(tmp_path, monkeypatch):
    path, reads, read = tmp_path / "v.txt", [], lookup.read_vectors
    monkeypatch.setattr(lookup, "read_vectors", lambda *given: reads.append(1) or read(*given))
    path.write_bytes(TEXT)
    first, second = (word_vectors(str(path), ["tree", "absent"]) for _ in range(2))
    assert np.array_equal(first, second)
    assert len(reads) == 1
    path.write_bytes(b"tree 0 2\n")
    assert word_vectors(str(path), ["tree"]).tolist() == [[0, 1]]


def test_a_cache_that_cannot_be_written_is_no_failure(glove, monkeypatch):
    monkeypatch.setenv("LANTM_CACHE", str(glove))  # a file, where a folder should be
    assert word_vectors(str(glove), ["superb"]).shape == (1, 6)


def test_vectors_of_another_language_are_refused(tmp_path):
    (tmp_path / "v.txt").write_bytes(TEXT)
    with pytest.raises(VectorsError, match="only 0 of the"):
        models.fit(review_dataset(documents=40), supervised(vectors=str(tmp_path / "v.txt")).model)


@pytest.mark.parametrize("source", ["glove.txt", "data/glove.txt", "/no/such/folder", "~nobody0/x"])
def test_a_mistyped_path_is_not_sent_to_the_hub(source, monkeypatch):
    monkeypatch.setattr(hub.hf, "hf_hub_download", None)
    with pytest.raises(VectorsError, match="no file or folder"):
        word_vectors(source, ["tree"])


def test_without_a_network_the_message_offers_none(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(VectorsError, match=r"network.*--vectors none"):
        word_vectors(MULTILINGUAL_VECTORS, ["tree"])


@pytest.mark.parametrize(
    ("kind", "cause"),
    [(errors.GatedRepoError, "is gated"), (errors.RepositoryNotFoundError, "If it is private")],
)
def test_a_closed_model_is_told_from_a_failed_download(monkeypatch, kind, cause):
    def download(name, file, **options):
        raise kind("401", response=Mock(headers={}))

    monkeypatch.setattr(hub.hf, "hf_hub_download", download)
    with pytest.raises(VectorsError, match=f"{cause}.*hf auth login"):
        hub.model_folder("owner/model", silent)


def test_a_download_shows_its_size_and_can_be_cancelled(monkeypatch):
    def download(name, file, tqdm_class=None, local_files_only=False):
        if local_files_only:
            raise FileNotFoundError
        tqdm_class(total=91e6).update(1e6)

    def progress(step):
        if step.total:
            raise CancelledError(step.stage, step.done)

    monkeypatch.setattr(hub.hf, "hf_hub_download", download)
    with pytest.raises(CancelledError, match=r"\(91 MB\)', 1000000"):
        hub.model_folder("owner/model", progress)


def test_the_default_vectors_follow_the_language():
    assert SldaSettings().for_language("en").vectors == ENGLISH_VECTORS
    assert SldaSettings().for_language("ja").vectors == MULTILINGUAL_VECTORS
    assert SldaSettings(vectors="none").for_language("ja").vectors == "none"


def test_the_real_model_knows_which_words_are_alike(real_model):
    great, excellent, engine = word_vectors(ENGLISH_VECTORS, ["great", "excellent", "car engine"])
    assert great.shape == (384,)
    assert great @ excellent > great @ engine + 0.3


def test_a_folder_with_pickled_weights_or_its_own_code_is_not_loaded(real_model, tmp_path):
    for file in real_model.glob("*.json"):
        shutil.copy(file, tmp_path)
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(VectorsError, match=r"model\.safetensors"):
        word_vectors(str(tmp_path), ["tree"])

    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(VectorsError):
        word_vectors(str(tmp_path), ["tree"])
    assert not (tmp_path / "ran").exists()
