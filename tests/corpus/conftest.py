from contextlib import ExitStack

import pytest

from harness.cases.load import corpus_files, load_cases
from harness.reference.client import ReferenceClient, reply_cache
from tests.corpus.trial import Trial


@pytest.fixture(scope="session")
def corpus():
    return load_cases(corpus_files())


@pytest.fixture(scope="session")
def trial(corpus, airflow, reference):
    with ExitStack() as stack:
        references = {
            settings: stack.enter_context(ReferenceClient(airflow, reply_cache(airflow), settings))
            for settings in {case.settings for case in corpus} - {()}
        }
        yield Trial(corpus, references | {(): reference})
