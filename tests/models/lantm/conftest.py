import pytest

from lantm_core.data.progress import silent
from lantm_core.data.settings import TextSettings
from lantm_core.pipeline.training import build_dataset
from lantm_core.run import RunSettings
from tests.support.planted import planted_corpus


@pytest.fixture(scope="session")
def planted():
    """Document d is about theme d % 4."""
    settings = RunSettings(text=TextSettings(pretokenized=True))
    return build_dataset(planted_corpus(documents=200), settings, silent)[1]
