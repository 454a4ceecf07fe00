import os
from pathlib import Path

import pytest

from rules.importer import import_pack
from rules.pack.load import load_pack
from sim.build import load_kernel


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
