"""The two libraries that the page runs, pinned like any input."""

from token_almanac.config.base import Entry

# Each is named as `almanac fetch` knows it.
LIBRARIES = {
    "page.kitoken": Entry(
        npm="kitoken@0.10.1",  # kit.py writes this version's format
        files=["package/dist/minimal_bg.js", "package/dist/minimal_bg.wasm"],
        sha256="588095db09046868cee08880c5d9b8d098c3830144ccca6693a60ebef6b565e9",
        licence="BSD-2-Clause",
        credit="2023 Christian Sdunek <me@systemcluster.me>",
    ),
    "page.toon": Entry(
        npm="@toon-format/toon@4.4.0",  # it must write what the pinned toon-format writes
        files=["package/dist/index.mjs"],
        sha256="3795bdfd3c1f2e71d76920540ab02a0b15436efc5a56b8346d701a7e343ccbd5",
        licence="MIT",
        credit="2025-PRESENT Johann Schopplich",
    ),
}
