"""Times create and parse on the last codes of the catalog in this folder."""

import importlib
import json
import sys
import timeit

sys.path.insert(0, "generated/python")
errors = importlib.import_module("bench_errors")
with open("site/docs/errors.json") as file:
    codes = json.load(file)["codes"]
plain = [name for name, code in codes.items() if not code.keys() & {"data", "reasons"}]
last = [name for name in plain if codes[name]["retry"]["policy"] == "never"][-1]
payload = errors.create(last).to_payload()
number = [code["jsonrpc"] for code in codes.values() if code["jsonrpc"]][-1]
jobs = {
    "create": lambda: errors.create(last),
    "parse": lambda: errors.parse(payload),
    "parse a bare number": lambda: errors.parse({"code": number, "message": "m"}),
}
print(json.dumps({k: min(timeit.repeat(job, number=10_000)) * 100 for k, job in jobs.items()}))
