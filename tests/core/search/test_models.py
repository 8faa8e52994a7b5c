import asyncio
import json
from pathlib import Path

import numpy as np
import pytest

from decisis.core.inference.pretrained import EMBEDDING_MODELS, GRANITE, MINILM
from decisis.core.search.calibration import calibrate
from decisis.core.search.models import OnnxModel, SentenceTransformersModel, load_model, model_name
from decisis.model.errors import SetupError
from decisis.model.settings import Settings

TEXTS = [
    "Cache the layers",
    "",
    "日本語の決定 😀",
    " Spaces  around it \n",
    "The model's own markers are text too: <pad> [PAD] [SEP] </s>",
    "A situation described at length. " * 120,
    "Refund the forgotten annual renewal.",
]


async def load(name):
    return await load_model(model_name(name), Settings(), lambda step: None)


@pytest.fixture(scope="module")
def sentence_transformers():
    return pytest.importorskip("sentence_transformers", reason="needs the models extra")


@pytest.mark.parametrize("name", EMBEDDING_MODELS)
@pytest.mark.slow
async def test_a_built_in_model_gives_the_vectors_that_sentence_transformers_gives(name, sentence_transformers):
    ours = await load(name)
    reference = SentenceTransformersModel(name)
    # Weights that are published in 16 bits would otherwise be computed in 16 bits too.
    reference._model.float()

    assert isinstance(ours, OnnxModel)
    assert ours.max_tokens == reference.max_tokens
    vectors, exact = ours.embed_documents(TEXTS), reference.embed_documents(TEXTS)
    if EMBEDDING_MODELS[name].is_quantized:
        cosines = (vectors * exact).sum(axis=1)
        assert cosines.min() > 0.96 and np.median(cosines) > 0.993
    else:
        np.testing.assert_allclose(vectors, exact, atol=1e-5)
    np.testing.assert_allclose(ours.embed_question(TEXTS[0]), vectors[0], atol=1e-5)


async def test_granite_gives_nearly_the_vector_that_stores_of_the_second_release_hold():
    released = np.array(json.loads(Path(__file__).with_name("granite_vector.json").read_text()))

    assert (await load(GRANITE.name)).embed_question(TEXTS[-1]) @ released > 0.994


async def test_a_texts_vector_does_not_depend_on_the_texts_beside_it():
    model = await load(GRANITE.name)
    alone = [model.embed_question(text) for text in TEXTS]

    # So many callers at once each get a single thread.
    for vectors in await asyncio.gather(*(asyncio.to_thread(model.embed_documents, TEXTS) for _ in range(4))):
        assert np.array_equal(vectors, alone)


async def test_the_model_of_a_store_from_the_first_release_gives_the_vectors_that_it_gave_then():
    model = await load("sentence-transformers/all-MiniLM-L6-v2")

    released = [-0.036417, -0.015326, -0.016560, 0.024290, 0.023906, -0.043508]
    np.testing.assert_allclose(model.embed_question("Cache the layers")[:6], released, atol=1e-5)


@pytest.mark.parametrize("name", EMBEDDING_MODELS)
async def test_a_model_reads_up_to_its_token_limit_and_no_further(name):
    model = await load(name)
    # Each word is one token, and the model adds a token at either end.
    room = model.max_tokens - 2

    def vector(words, last):
        return model.embed_question("the" + " the" * (words - 2) + f" {last}")

    assert not np.array_equal(vector(room, "cat"), vector(room, "dog"))
    assert np.array_equal(vector(room + 1, "cat"), vector(room + 1, "dog"))


def test_a_built_in_model_may_be_named_without_its_publisher():
    assert model_name("all-MiniLM-L6-v2") == MINILM.name
    assert model_name("granite-embedding-30m-english") == GRANITE.name


@pytest.mark.slow
async def test_a_model_runs_from_a_folder_and_gets_a_floor_like_the_measured_one(sentence_transformers, tmp_path):
    reference = SentenceTransformersModel(MINILM.name)
    reference._model.save(str(tmp_path))

    model = await load(str(tmp_path))

    np.testing.assert_allclose(model.embed_documents(TEXTS), reference.embed_documents(TEXTS), atol=1e-5)
    assert calibrate(model).floor == pytest.approx(calibrate(reference).floor, abs=0.05)


@pytest.mark.slow
async def test_a_folder_that_holds_no_model_is_one_clear_line(sentence_transformers, tmp_path):
    with pytest.raises(SetupError, match="could not be loaded") as refused:
        await load(str(tmp_path))

    assert "\n" not in str(refused.value)
