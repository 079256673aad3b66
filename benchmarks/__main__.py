"""python -m benchmarks [NAME...]"""

import sys

from benchmarks import explorer, histories, ladders, merging, routes
from benchmarks.timing import in_own_process

BENCHMARKS = {
    "mul_d": routes.paper_size,
    "mul_d-dense": routes.dense,
    "rankers": ladders.rankers,
    "tallies": histories.tallies,
    "merging": merging.beside_group_by,
    "fit": histories.whole_fit,
    "first-run": histories.first_run,
    "explorer": explorer.response_times,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        in_own_process(BENCHMARKS[name])
