"""A file of each format version that has been released. They must always open, and never change."""

import json

import pytest
from hbsbench.formats import modelled, results
from hbsbench.gate import counts
from hbsbench.security import store
from support import ROOT

READERS = {
    "result": results.load,
    "counts": counts.load,
    "modelled": modelled.load,
    "security": store.load,
    "cells": store.load_pack,
    "check": modelled.load_check,
}
FIXTURES = sorted((ROOT / "tests" / "fixtures").glob("*-v*.json"))


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_every_format_has_a_fixture():
    assert {path.name.partition("-")[0] for path in FIXTURES} == set(READERS)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_it_opens_whole(path):
    opened = READERS[path.name.partition("-")[0]](path)
    assert holds(opened.model_dump(mode="json"), json.loads(path.read_text()))
