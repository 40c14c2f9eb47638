"""The table of results, in Markdown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`met` is None for a figure that has no target."""

    measure: str
    figure: str
    target: str = ""
    met: bool | None = None


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if abs(seconds) >= size:
            break
    value = seconds / size
    return f"{value:.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f} {unit}"


def mebibytes(size):
    return f"{size / 2**20:.1f} MiB"


def ratio(seconds, baseline):
    return f"{seconds / baseline:.2f}x ({duration(seconds)} / {duration(baseline)})"


def ratio_at_most(measure, seconds, baseline, limit):
    return Row(measure, ratio(seconds, baseline), f"at most {limit}x", seconds <= limit * baseline)


def memory_at_most(measure, size, limit_in_mebibytes):
    return Row(measure, mebibytes(size), f"at most {limit_in_mebibytes} MiB",
               size <= limit_in_mebibytes * 2**20)


def render(rows):
    verdicts = {True: "yes", False: "NO", None: ""}
    cells = [("Measure", "Figure", "Target", "Met"),
             *((row.measure, row.figure, row.target, verdicts[row.met]) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells)
