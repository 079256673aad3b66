"""Keeping within --memory."""

import pyarrow as pa

from careergraph.errors import InputError
from careergraph.messages import Choice, Cure

# At a fit's peak, as measured on simulated resumes and payrolls. docs/performance.md has the runs.
_FIXED_BYTES = 970_000_000
_BYTES_PER_TITLE, _BYTES_PER_RAW_JOB, _BYTES_PER_PAIR = 2000, 190, 115


def release_memory() -> None:
    """Hands freed memory back to the system. Allocators keep what they have freed, and one cannot use what another
    keeps."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()


def check_room(memory_bytes: int, titles: int, raw_jobs: int = 0, pairs: int = 0) -> None:
    """Refuses data that would not fit. Rows can spill to disk, but the distinct titles and jobs, and the moves between
    them, cannot."""
    needed = _FIXED_BYTES + _BYTES_PER_TITLE * titles + max(_BYTES_PER_RAW_JOB * raw_jobs, _BYTES_PER_PAIR * pairs)
    if needed > memory_bytes:
        what = f"{raw_jobs:,} distinct pairs of employer and title" if raw_jobs else f"over {pairs:,} distinct moves"
        raise InputError(
            f"There are {titles:,} titles and {what}, which need about {needed / 1e9:.1f} GB.",
            Cure("Allow that with {}, or fit a part of the rows.", Choice("memory", f"{-(-needed // 10**9)}GB")),
        )
