import stat
from contextlib import contextmanager

import pytest

import mbcore
from mbcore.export.destination import deliver, write_whole

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    """Writes past this many bytes fail, as on a disk that fills."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("earlier", [{}, {"genes.csv": b"precious"}])
def test_a_disk_that_fills_changes_no_file_and_the_message_names_it(tmp_path, earlier):
    data, out = mbcore.example("random", 30, p=50), tmp_path / "genes.csv"
    ranking = mbcore.rank(data, data.target, "incd")
    for name, content in earlier.items():
        (tmp_path / name).write_bytes(content)
    for write in (lambda: mbcore.save(ranking, data, out), lambda: deliver(b"x" * 1000, out)):
        with pytest.raises(mbcore.DataError, match=r"Cannot write .*genes\.csv"), room_for(100):
            write()
        assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == earlier


def test_a_replaced_file_stays_private_and_a_link_still_leads_to_it(tmp_path):
    file, link = tmp_path / "genes.csv", tmp_path / "latest.csv"
    file.touch(0o600)
    link.symlink_to(file)
    write_whole(b"new", link)
    assert (link.is_symlink(), file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (True, b"new", 0o600)
