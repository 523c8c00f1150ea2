"""Run benchmarks and print Markdown tables: python -m benchmarks [--quick] [TOPIC ...]"""

import argparse
import os
import time
from importlib import import_module
from pathlib import Path

from benchmarks.harness import QUICK_VARIABLE

topics = sorted(
    p.stem for p in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in p.read_text()
)
parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("topics", nargs="*", help=f"{', '.join(topics)} (default: all)")
parser.add_argument("--quick", action="store_true", help="small inputs: ten minutes for all topics")
args = parser.parse_args()
if unknown := set(args.topics) - set(topics):
    parser.error(f"unknown: {', '.join(unknown)}. The topics are {', '.join(topics)}.")
if args.quick:
    os.environ[QUICK_VARIABLE] = "1"
    print("Quick run. The targets are set for the full sizes, so a miss here is only a hint.")
for topic in args.topics or topics:
    print(f"\n## {topic}\n\n| What | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
    start = time.perf_counter()
    for row in import_module(f"benchmarks.{topic}").run():
        print(row.markdown(), flush=True)
    print(f"\nTook {time.perf_counter() - start:.0f} s.")
