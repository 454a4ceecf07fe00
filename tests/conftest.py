import pytest

from sim.build import load_kernel


@pytest.fixture(scope="session")
def kernel():
    """The built kernel. The first use on a machine compiles it."""
    return load_kernel()
