import subprocess
import sys

SERVER_LIBRARIES = {"sqlalchemy", "alembic", "storage", "starlette", "uvicorn", "numba", "llvmlite"}


def test_the_sdk_loads_no_server_library():
    code = "import sys, referee.client; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "referee.client.client" in loaded
    assert not SERVER_LIBRARIES.intersection(loaded)
