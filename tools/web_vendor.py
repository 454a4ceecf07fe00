"""Refreshes the libraries that the pages ship, from the versions in package.json.

npm install && python -m tools.web_vendor
"""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = ROOT / "node_modules"
STATIC = ROOT / "referee" / "web" / "static"

PREACT = """export { Component, render } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export { html } from "htm/preact";
"""
QR = 'export { encode } from "uqr";\n'
XXHASH = 'export { createXXHash3 } from "hash-wasm";\n'
NOBLE = """export { ed25519 } from "@noble/curves/ed25519.js";
export { blake2b } from "@noble/hashes/blake2.js";
export { sha256 } from "@noble/hashes/sha2.js";
export { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils.js";
"""
CBOR = 'export { decode, encode } from "cborg";\n'
MSGPACK = 'export { decode } from "@msgpack/msgpack";\n'

# By folder: its bundles, and the packages in them. The client package carries its own.
FOLDERS = {
    "vendor": ({"preact": PREACT, "qr": QR}, ("preact", "htm", "uqr")),
    "verify/vendor": ({"msgpack": MSGPACK}, ("@msgpack/msgpack",)),
    "client/vendor": (
        {"xxhash": XXHASH, "noble": NOBLE, "cbor": CBOR},
        ("hash-wasm", "@noble/curves", "@noble/hashes", "cborg"),
    ),
}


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
    for path, (bundles, packages) in FOLDERS.items():
        folder = STATIC / path
        for name, source in bundles.items():
            (folder / f"{name}.js").write_text(bundle(source))
            (folder / f"{name}.d.ts").write_text(source)  # the type checker reads this in the bundle's place
        (folder / "LICENSES.txt").write_text("\n".join(map(licence, packages)))


if __name__ == "__main__":
    main()
