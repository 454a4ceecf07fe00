"""Refreshes the libraries that the pages ship, from the versions in package.json.

npm install && python -m tools.web_vendor
"""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = ROOT / "node_modules"
VENDOR = ROOT / "referee" / "web" / "static" / "vendor"

PREACT = """export { Component, render } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export { html } from "htm/preact";
"""
XXHASH = 'export { createXXHash3 } from "hash-wasm";\n'
BUNDLES = {"preact": PREACT, "xxhash": XXHASH}
PACKAGES = ("preact", "htm", "hash-wasm")


def bundle(source: str) -> str:
    command = [str(MODULES / ".bin" / "esbuild"), "--bundle", "--minify", "--format=esm", "--target=es2022"]
    command.append("--legal-comments=none")  # LICENSES.txt has them in full
    return subprocess.run(
        command, input=source, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def licence(package: str) -> str:
    version = json.loads((MODULES / package / "package.json").read_text())["version"]
    return f"===== {package} {version} =====\n\n{(MODULES / package / 'LICENSE').read_text().strip()}\n"


def main() -> None:
    for name, source in BUNDLES.items():
        (VENDOR / f"{name}.js").write_text(bundle(source))
        (VENDOR / f"{name}.d.ts").write_text(source)  # the type checker reads this in the bundle's place
    (VENDOR / "LICENSES.txt").write_text("\n".join(map(licence, PACKAGES)))


if __name__ == "__main__":
    main()
