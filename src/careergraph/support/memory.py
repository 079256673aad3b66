"""Keeping within --memory."""

import pyarrow as pa

from careergraph.errors import Cure, InputError

_FIXED_BYTES = 600_000_000
_BYTES_PER_RAW_JOB = 210  # at a fit's peak, measured on simulated resumes


def release_memory() -> None:
    """Arrow keeps what it has freed, and NumPy cannot use that."""
    pa.default_memory_pool().release_unused()


def check_room(raw_jobs: int, memory_bytes: int) -> None:
    """Rows can spill to disk, but the distinct jobs cannot."""
    if (needed := _FIXED_BYTES + _BYTES_PER_RAW_JOB * raw_jobs) > memory_bytes:
        raise InputError(
            f"There are {raw_jobs:,} distinct pairs of employer and title, which need about {needed / 1e9:.1f} GB.",
            Cure("Allow that with {}, or fit a part of the rows.", "memory", value=f"{-(-needed // 10**9)}GB"),
        )
