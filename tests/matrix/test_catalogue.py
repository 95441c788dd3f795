"""Reading a catalogue."""

import pytest

from harness._support.errors import InvalidFileError
from harness.matrix.catalogue import read_catalogue
from tests.matrix.builders import write_yaml


def test_every_mistake_of_a_catalogue_is_reported(tmp_path):
    first = {"a": {"tier": "MUST"}, "b c": {"tier": "MAY"}, "d": {"tier": "MAY"}}
    second = {"a": {"tier": "MAY"}, "d/mode": {"tier": "MAY"}}
    groups = [{"title": "One", "rows": first}, {"title": "Two", "rows": second}]
    with pytest.raises(InvalidFileError) as raised:
        read_catalogue(write_yaml(tmp_path / "c.yaml", {"gate": "z", "groups": groups}))
    expected = ["not an ungated row", "is no id", "has rows per mode too", "in an earlier group"]
    assert all(said in fault.message for said, fault in zip(expected, raised.value.mistakes, strict=True))
