"""Run benchmarks and print Markdown tables: python -m benchmarks [TOPIC ...]"""

import sys
from importlib import import_module
from pathlib import Path

topics = sorted(
    p.stem for p in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in p.read_text()
)
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"{__doc__}\nUnknown: {', '.join(unknown)}. The topics are {', '.join(topics)}.")
for topic in sys.argv[1:] or topics:
    print(f"\n## {topic}\n\n| What | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
    for row in import_module(f"benchmarks.{topic}").run():
        print(row.markdown(), flush=True)
