import os
from pathlib import Path

import pytest

from rules.importer import import_pack
from rules.loading.load import load_pack
from sim.build import load_kernel

READ_WHILE_TESTING = ("REFEREE_CACHE", "REFEREE_GAMEDATA", "REFEREE_TEST_POSTGRES")


@pytest.fixture(scope="session", autouse=True)
def no_operator_options():
    """An exported REFEREE_DB would lead the tested commands to real data. Sweep sizes are read at import."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("REFEREE_") and name not in READ_WHILE_TESTING:
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def bundled():
    return load_pack(None)


@pytest.fixture(scope="session")
def kernel():
    """The built kernel. The first use on a machine compiles it."""
    return load_kernel()


@pytest.fixture(scope="session")
def gamedata():
    if not os.environ.get("REFEREE_GAMEDATA"):
        pytest.skip("REFEREE_GAMEDATA does not name a copy of the official tables")
    return Path(os.environ["REFEREE_GAMEDATA"]).resolve()


@pytest.fixture(scope="session")
def official_folder(gamedata, tmp_path_factory):
    folder = tmp_path_factory.mktemp("official")
    import_pack(gamedata, folder)
    return folder


@pytest.fixture(scope="session")
def official_pack(official_folder):
    return load_pack(official_folder)


@pytest.fixture(scope="session")
def enemy_side_pack(gamedata, tmp_path_factory):
    """From tables that lack the characters, so that the player's side is the bundled one."""
    tables = tmp_path_factory.mktemp("tables")
    (tables / "levels").symlink_to(gamedata / "levels")
    (tables / "excel").mkdir()
    (tables / "excel" / "activity_table.json").symlink_to(gamedata / "excel" / "activity_table.json")
    import_pack(tables, tables / "pack")
    return load_pack(tables / "pack")
