"""Timing side by side, on a machine that may be noisy."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def timed_with_cpu(work, *arguments):
    """The seconds that pass, those that all the process's threads compute for, and the result."""
    began = time.process_time()
    seconds, result = timed(work, *arguments)
    return seconds, time.process_time() - began, result


def best_of(rounds, *contenders):
    """Each contender's least time and last result. They take turns, so that a slow spell hits them alike."""
    least, results = [float("inf")] * len(contenders), [None] * len(contenders)
    for _ in range(rounds):
        for i, work in enumerate(contenders):
            results[i] = None
            seconds, results[i] = timed(work)
            least[i] = min(least[i], seconds)
    return list(zip(least, results, strict=True))


def peak_gb():
    if sys.platform == "linux":  # ru_maxrss would include the parent's memory at the fork
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def in_own_process(work, *arguments):
    """Runs the work in a new process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def report(work, ours, peer_name, peer, target, note=""):
    ratio = peer / ours
    print(
        f"{work}: {ours:.2f} s; {peer_name} {peer:.2f} s; {ratio:.3g}x "
        f"(target {target}x, {'met' if ratio >= target else 'MISSED'}); peak with the peer {peak_gb():.1f} GB. {note}",
        flush=True,
    )
