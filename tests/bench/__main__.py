"""Measures ownerguard beside nginx and a Go webhook, and prints one table. Run it on an idle machine."""

import argparse
import contextlib
import signal
import sys
import time
import traceback
from pathlib import Path

from tests.harness.etcd import etcd_version
from tests.harness.paths import ROOT

from .other_writes import RATE
from .sections import SECTIONS
from .table import Row, render
from .workbench import Workbench

CHART = "docs/performance.svg"


def parse_arguments():
    summaries = "\n".join(f"  {name:14}{module.__doc__.splitlines()[0]}" for name, module in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=f"sections:\n{summaries}\n\n"
               "exit status: 0 every target is met, 1 one is missed, 2 a section failed")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="what to measure (default: all)")
    parser.add_argument("--quick", action="store_true", help="small and short, to see that it works")
    parser.add_argument("--chart", nargs="?", type=Path, const=ROOT / CHART, metavar="FILE",
                        help=f"draw the cpu section in FILE (default: {CHART})")
    arguments = parser.parse_args()
    arguments.sections = arguments.sections or list(SECTIONS)
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}: choose from {', '.join(SECTIONS)}")
    if arguments.chart and (arguments.chart.suffix != ".svg" or "cpu" not in arguments.sections):
        parser.error("--chart needs the cpu section, and a FILE that ends in .svg")
    return arguments


def main():
    arguments = parse_arguments()
    # The servers are in sessions of their own, so only unwinding stops them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    setting = f"The real API server runs on etcd {etcd_version()}, beside {RATE} other writes a second."
    rows, failed = [], False
    for name in arguments.sections:
        print(f"{name}...", end=" ", file=sys.stderr, flush=True)
        start = time.monotonic()
        try:
            with contextlib.ExitStack() as stack:
                for row in SECTIONS[name].measure(Workbench(stack, arguments.quick, arguments.chart)):
                    rows.append(row)
        except Exception:
            traceback.print_exc()
            rows.append(Row(f"The section {name}", "failed: see above", "runs to its end", False))
            failed = True
        print(f"{time.monotonic() - start:.0f} s", file=sys.stderr)
    print(f"{render(rows)}\n\n{setting}")
    if arguments.quick:
        print("\nWith --quick, sizes are smaller and runs shorter than the targets assume.")
    return 2 if failed else int(any(row.met is False for row in rows))


if __name__ == "__main__":
    sys.exit(main())
