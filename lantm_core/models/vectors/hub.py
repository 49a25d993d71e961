"""Where vectors come from: a path, or a model on Hugging Face.

Of a model we fetch its settings, tokenizer and safetensors weights, and never code.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path
from typing import Any

import huggingface_hub as hf  # it loads its parts on first use, and most trainings use none

from lantm_core.core.errors import CancelledError, LantmError
from lantm_core.core.progress import Progress, Step
from lantm_core.core.settings.vectors import NAMED_VECTORS

_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")
_MODULE_FILES = {"Pooling": ["config.json"], "Dense": ["config.json", "model.safetensors"]}
_MODEL_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_FILE_ENDINGS = (".txt", ".vec", ".bin", ".gz", ".zip")


class VectorsError(LantmError):
    """The vectors can't be had. Training stops on this; prediction carries on without them."""

    remedy = "To train without word vectors, choose none (--vectors none)."

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} {self.remedy}")
        self.cause = cause


class SentenceVectorsError(VectorsError):
    """Of sentence vectors."""

    remedy = "To train on the words alone, turn this off (--meaning none)."


def local_path(source: str) -> Path | None:
    """The file or folder that `source` names, if it isn't a model's name."""
    path = os.path.expanduser(source)  # noqa: PTH111  pathlib raises on odd names, this does not
    exists = source not in NAMED_VECTORS and os.path.exists(path)  # noqa: PTH110
    return Path(path).resolve() if exists else None


def version(source: str) -> str:
    """What tells two sources apart, and a file from itself once it has changed."""
    if not (local := local_path(source)):
        return source
    files = sorted(local.rglob("*.safetensors")) if local.is_dir() else [local]
    return repr([local, *((file.stat().st_size, file.stat().st_mtime_ns) for file in files)])


def downloaded_folder(name: str) -> Path | None:
    """Where the model lies, if it is on this machine already. Uses no network."""
    with suppress(OSError, ValueError):
        paths = [hf.hf_hub_download(name, file, local_files_only=True) for file in _FILES]
        return Path(paths[-1]).parent
    return None


def model_folder(name: str, progress: Progress) -> Path:
    if not _MODEL_NAME.fullmatch(name) or name.endswith(_FILE_ENDINGS):
        raise VectorsError(
            f"There is no file or folder {name!r} to take vectors from. Check the path, or "
            "give a Hugging Face model's whole name, as in owner/model."
        )
    return downloaded_folder(name) or _download(name, progress)


def encoder_folder(source: str, progress: Progress) -> Path:
    """With the files in which sentence-transformers says how a text's vector is made."""
    if local := local_path(source):
        return local
    folder = model_folder(source, progress)
    if source not in NAMED_VECTORS and _fetch(source, folder, "modules.json"):
        _fetch(source, folder, "config_sentence_transformers.json")
        for module in json.loads((folder / "modules.json").read_bytes())[1:]:
            for file in _MODULE_FILES.get(module["type"].rpartition(".")[2], ()):
                _fetch(source, folder, f"{module['path']}/{file}")
    return folder


def _fetch(name: str, folder: Path, file: str) -> bool:
    """Whether the model has such a file. The hub's cache also remembers those that it lacks."""
    from huggingface_hub.errors import EntryNotFoundError

    if hf.try_to_load_from_cache(name, file, revision=folder.name) is None:
        with _explaining(name):
            try:
                hf.hf_hub_download(name, file, revision=folder.name)
            except EntryNotFoundError as error:  # a mirror's 404 arrives as a failed connection
                answer = getattr(error, "response", getattr(error.__cause__, "response", None))
                if answer is None or answer.status_code != 404:
                    raise
    return (folder / file).exists()


def _download(name: str, progress: Progress) -> Path:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            super().update(n)
            if self.total and self.total > 1e6:
                stage = f"Downloading the language model ({self.total / 1e6:,.0f} MB)"
                progress(Step(stage, self.n, self.total))

    progress(Step("Asking Hugging Face for the language model"))
    with _explaining(name):
        paths = [hf.hf_hub_download(name, file, tqdm_class=Bar) for file in _FILES]
    return Path(paths[-1]).parent


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise VectorsError(
            f"The model {name} is gated. Accept its terms on its Hugging Face page, and sign in "
            "on this machine with `hf auth login`."
        ) from None
    except errors.RepositoryNotFoundError:  # the answer is the same for a private one
        raise VectorsError(
            f"Hugging Face has no public model {name}. Check its name. If it is private, sign in "
            "on this machine with `hf auth login`."
        ) from None
    except errors.RemoteEntryNotFoundError:
        raise VectorsError(
            f"The model {name} can't be used, since it lacks one of {', '.join(_FILES)}."
        ) from None
    except CancelledError:
        raise
    except Exception as error:  # the client raises its own, its HTTP library's and the disk's
        raise VectorsError(
            f"The model {name} is not on this machine and could not be downloaded from "
            f"Hugging Face ({type(error).__name__}). Check the network and the free disk space."
        ) from None
