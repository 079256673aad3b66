"""python -m benchmarks [NAME...]"""

import sys
from functools import partial

from benchmarks import commands, explorer, growth, histories, ladders, merging, routes
from benchmarks.timing import in_own_process

BENCHMARKS = {
    "mul_d": routes.paper_size,
    "mul_d-dense": routes.dense,
    "rankers": ladders.rankers,
    "tallies": histories.tallies,
    "merging": merging.beside_group_by,
    "fit": partial(histories.whole_fit, "payrolls", 50, 3),
    "fit-resumes": partial(histories.whole_fit, "resumes", 65, 5.7),
    "fit-narrow": partial(histories.whole_fit, "resumes", 150, 6, ", ".join(histories.PLAIN_COLUMNS)),
    "fit-sql": histories.beside_sql,
    "growth": growth.tenfold,
    "queries": growth.queries,
    "commands": commands.beside_importing_pandas,
    "first-run": histories.first_run,
    "explorer": explorer.response_times,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        in_own_process(BENCHMARKS[name])
