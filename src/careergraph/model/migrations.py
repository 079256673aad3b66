"""Opening older formats. Each step turns a manifest into the next version's, and no table's bytes are rewritten."""

import math
from typing import Any

Manifest = dict[str, Any]


def _from_version_1(manifest: Manifest) -> Manifest:
    """Version 1 had a fixed list of tables, and called an org title a rung and an org job a position."""
    org_title, org_job = {"org_title": "rung"}, {"org_job": "position"}
    tables = {
        **{name: (name, {}) for name in ("organizations", "links", "jobs", "pairs", "steps", "weights")},
        "names": ("names", org_title),
        "org_titles": ("rungs", org_title),
        "org_title_pairs": ("rung_pairs", {}),
        "org_title_steps": ("rung_steps", {}),
        "org_jobs": ("positions", org_job | org_title),
        "spells": ("spells", org_job),
    }
    listed = {name: {"file": f"{file}.parquet", "old_names": columns} for name, (file, columns) in tables.items()}
    # It let a number of people be a fraction, which acted as the next whole number.
    counts = {name: math.ceil(value) for name, value in manifest["settings"].items() if name.startswith("min_")}
    return manifest | {"version": 2, "tables": listed, "settings": manifest["settings"] | counts}


_STEPS = {1: _from_version_1}
VERSION = len(_STEPS) + 1


def migrated(manifest: Manifest) -> Manifest:
    while manifest["version"] < VERSION:
        manifest = _STEPS[manifest["version"]](manifest)
    return manifest
