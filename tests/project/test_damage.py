"""Whichever member of a project file is damaged, the file opens whole or is refused plainly."""

import json
import re
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

from lantm_core.core.errors import LantmError
from lantm_core.features.links.predicted import predicted_links
from lantm_core.features.map.positions import map_positions, save_layout
from lantm_core.features.topics.tables import document_topics_table
from lantm_core.features.tuning.sweeps import tuning_account
from lantm_core.project.archive import packed

FORMAT_1 = Path(__file__).parents[1] / "formats/v1/lantm.lantm"


def pick(rng, choices):
    return list(choices)[rng.integers(len(choices))]


def spoil_bytes(data, rng):
    at = rng.integers(len(data))
    return pick(rng, [None, b"", data[:at], data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]])


def spoil_json(data, rng):
    fields = json.loads(data)
    key = pick(rng, fields)
    without = {name: value for name, value in fields.items() if name != key}
    return json.dumps(pick(rng, [[], without, *(fields | {key: v} for v in (None, -1, "x", []))]))


def spoil_table(data, rng):
    table = pd.read_parquet(BytesIO(data))
    name = pick(rng, table.columns) if table.shape[1] else "id"
    filled = (table.assign(**{name: value}) for value in (-1, 10**6, "x", np.nan))
    return pick(rng, [table.drop(columns=name, errors="ignore"), table[:-1], *filled]).to_parquet()


def spoil_arrays(data, rng):
    arrays = safetensors.numpy.load(data)
    array = arrays.pop(key := pick(rng, sorted(arrays)))
    spoilt = pick(rng, [None, np.atleast_1d(array)[:-1], array * np.nan, array.ravel()[None]])
    return safetensors.numpy.save(arrays | ({} if spoilt is None else {key: spoilt.copy()}))


SPOILERS = {".json": spoil_json, ".parquet": spoil_table, ".safetensors": spoil_arrays}


def damaged_copies(data, seed):
    rng = np.random.default_rng(seed)
    with zipfile.ZipFile(BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    # Of the many fits of a sweep, one stands for all.
    for name in {
        re.sub(r"(extras/.*/).*safetensors", r"\1", name): name for name in files
    }.values():
        content = files[name]
        spoil = spoil_bytes if rng.random() < 0.3 else SPOILERS[Path(name).suffix]
        copy, spoilt = BytesIO(), spoil(content, rng)
        with zipfile.ZipFile(copy, "w") as archive:
            for member, kept in (files | {name: spoilt}).items():
                if kept is not None:
                    archive.writestr(member, kept)
        yield name, copy


def opened(workspace, file):
    try:
        return workspace.add_file(file, "sent.lantm")
    except LantmError as error:
        assert str(error).startswith("sent.lantm ")
        return None


def stored(project):
    return {path.name: path.read_bytes() for path in project.folder.rglob("[!.]*.*")}


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_refused_or_loses_nothing(workspace, project, seed):
    save_layout(project, "umap", project.run.fit.theta[:, :2])
    for name, file in damaged_copies(packed(project), seed):
        if copy := opened(workspace, file):
            assert stored(copy) == stored(project), name


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
def test_a_damaged_file_without_checksums_is_refused_or_can_be_used(workspace):
    for name, file in damaged_copies(FORMAT_1.read_bytes(), seed=0):
        if copy := opened(workspace, file):
            assert len(document_topics_table(copy)) == len(map_positions(copy)) == 48, name
            assert len(predicted_links(copy)) == len(copy.run.suggestions), name
            assert tuning_account(copy), name
