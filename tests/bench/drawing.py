"""The chart of CPU per review, as SVG."""

from html import escape

from .table import duration
from .workbench import FLOOR, GO, OURS

BARS = {FLOOR: ("nginx, a constant", "#9aa4af"), OURS: ("ownerguard", "#1a7f64"),
        GO: ("Go net/http", "#d9883b")}
COLUMNS, PANEL_WIDTH, PANEL_HEIGHT = 2, 420, 112
MARGIN, HEADING, LABEL_WIDTH, LONGEST_BAR, LINE = 20, 50, 130, 200, 22


def _text(x, y, content, attributes=""):
    return f'<text x="{x:.0f}" y="{y}"{attributes}>{escape(content)}</text>'


def _panel(left, top, title, costs):
    yield _text(left, top + 14, title, ' font-weight="bold"')
    dearest = max(cost.cpu for cost in costs.values())
    for line, name in enumerate((name for name in BARS if name in costs), start=1):
        label, colour = BARS[name]
        x, y, width = left + LABEL_WIDTH, top + line * LINE, LONGEST_BAR * costs[name].cpu / dearest
        yield _text(left, y + 13, label)
        yield f'<rect x="{x}" y="{y}" width="{width:.1f}" height="17" fill="{colour}"/>'
        yield _text(x + width + 6, y + 13, duration(costs[name].cpu))


def draw(costs_by_title):
    """One panel for each review, each to its own scale."""
    heading = "Server CPU per review, over TLS on one core. Shorter is better."
    width = COLUMNS * PANEL_WIDTH + MARGIN
    height = HEADING + PANEL_HEIGHT * -(-len(costs_by_title) // COLUMNS)
    elements = [f"<title>{heading}</title>", '<rect width="100%" height="100%" fill="#fff"/>',
                _text(MARGIN, 30, heading, ' font-size="16"')]
    for position, (title, costs) in enumerate(costs_by_title.items()):
        row, column = divmod(position, COLUMNS)
        elements += _panel(MARGIN + column * PANEL_WIDTH, HEADING + row * PANEL_HEIGHT, title, costs)
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
               f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">')
    return "\n".join([opening, *elements, "</svg>\n"])
