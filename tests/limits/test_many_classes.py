"""Targets with many classes, such as the 33 tumour types of a pan-cancer table."""

import numpy as np
import pandas as pd
import pytest

import mbcore

PLANTED = {"g0", "g1", "g2", "g3"}


def tumours(classes, shift):
    random = np.random.default_rng(classes)
    codes, values = np.arange(660) % classes, random.normal(size=(660, 200))
    values[:, : len(PLANTED)] += shift * random.normal(size=(classes, len(PLANTED)))[codes]
    return pd.DataFrame(values).add_prefix("g").assign(kind=[f"type {code}" for code in codes])


@pytest.mark.parametrize("classes", [24, 33, 100])
def test_the_genes_that_tell_the_classes_apart_are_found(classes):
    assert set(mbcore.blanket(tumours(classes, shift=2), "kind").members) == PLANTED


def test_noise_gives_no_gene():
    assert mbcore.blanket(tumours(33, shift=0), "kind").members == []
