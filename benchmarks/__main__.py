"""Runs every benchmark, or those named: `python -m benchmarks peers growth`."""

import sys

from . import adapters, commands, generated, harness

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(commands.peers, commands.growth),
        *(generated.imports, generated.building, generated.lookups, generated.schema),
        *(adapters.adapters, commands.site),
    )
}

chosen = sys.argv[1:] or list(BENCHMARKS)
if not set(chosen) <= BENCHMARKS.keys():
    raise SystemExit(f"the benchmarks are: {', '.join(BENCHMARKS)}")
harness.install()
for name in chosen:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
    BENCHMARKS[name]()
