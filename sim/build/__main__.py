"""The build process: writes the file that its argument names, and a line of progress at a time."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec

from sim.build.backend import native_object, wasm_module
from sim.build.cache import Build, write_build
from sim.build.describe import describe
from sim.build.exports import exports_ir

FRONTEND_SHARE = 0.6


def report(share: float, doing: str) -> None:
    print(f"{share:.3f} {doing}", flush=True)


def main() -> None:
    from sim.build.frontend import kernel_ir  # the second process needs no numba

    modules = kernel_ir(lambda share: report(share * FRONTEND_SHARE, "Compiling the battle kernel"))
    layout = describe()
    modules.append(exports_ir(layout))
    report(FRONTEND_SHARE, "Generating native code and WebAssembly")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as second:
        wasm = second.submit(wasm_module, modules)
        build = Build(native_object(modules), wasm.result(), msgspec.json.encode(layout))
    write_build(Path(sys.argv[1]), build)
    report(1, "Done")


if __name__ == "__main__":
    main()
