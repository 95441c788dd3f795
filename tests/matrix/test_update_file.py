"""``--write`` and ``--check``, of the table between a file's markers."""

import pytest

from tests.matrix.builders import BEGIN, END, manifest, write_yaml


@pytest.fixture
def matrix(cli, tmp_path):
    path = write_yaml(tmp_path / "m.yaml", manifest())
    return lambda *flags: cli("matrix", "--manifest", path, *flags)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_only_the_text_between_the_markers_changes(matrix, tmp_path, line_end):
    before, after = b"\xef\xbb\xbf# Caf\xe9\n\r\n", b"  \r\nno line end"
    old = before + line_end.join([BEGIN.encode(), b"stale", END.encode(), after])
    (readme := tmp_path / "README.md").write_bytes(old)
    checked = matrix("--check", readme)
    assert (checked.status, readme.read_bytes()) == (1, old)
    assert "\n-stale\n+\n+*Min. Airflow" in checked.stdout
    assert matrix("--write", readme).status == 0
    assert readme.read_bytes() == before + matrix().stdout.encode().replace(b"\n", line_end) + after
    assert matrix("--check", readme).status == 0


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([BEGIN], "lacks the marker line"),
        ([f"See {BEGIN}", END], "lacks the marker line"),
        ([BEGIN, END, BEGIN, END], "README.md:3: the marker"),
        ([END, BEGIN], "comes before"),
    ],
)
def test_faulty_markers_leave_the_file_untouched(matrix, tmp_path, lines, said):
    (readme := tmp_path / "README.md").write_text("\n".join(lines))
    ran = matrix("--write", readme)
    assert (ran.status, readme.read_text()) == (2, "\n".join(lines))
    assert said in ran.stderr


def test_rst_has_its_own_markers(matrix, tmp_path):
    printed = matrix("--format", "rst").stdout
    first, *_, last = printed.splitlines(keepends=True)
    (index := tmp_path / "index.rst").write_text(first + last)
    matrix("--format", "rst", "--write", index)
    assert index.read_text() == printed
