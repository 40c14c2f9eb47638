"""Each section has measure(bench), which yields rows. The first line of its docstring is shown by --help."""

from . import (audit, burst, check, cpu, fill, lookups, memory, references, registration, repair, rules,
               startup, tail)

SECTIONS = {module.__name__.rpartition(".")[2]: module for module in (
    cpu, rules, memory, tail, startup, registration, fill, lookups, burst, references, check, repair, audit)}
