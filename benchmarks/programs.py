"""Other solvers that are programs of their own. Each is run only if an environment variable names it."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from common import timed


class Timing(NamedTuple):
    """The seconds of a search by its own report, and of the whole process. Both are None if it was stopped."""

    solve: float | None
    process: float | None


class Program(NamedTuple):
    """A program's variable, its arguments, and patterns for the answer and the seconds in what it prints."""

    variable: str
    arguments: str
    answer: str
    seconds: str = ""
    unit: float = 1.0

    def __bool__(self):
        return self.variable in os.environ

    def run(self, path, expected, limit=60):
        """Run it on a file, and check its answer."""
        if not self:
            return Timing(None, None)
        program = Path(os.environ[self.variable])
        arguments = [program, *(own.format(path=path, limit=2 * limit) for own in self.arguments.split())]
        with tempfile.TemporaryDirectory() as folder:
            try:
                done, seconds = timed(subprocess.run, arguments, capture_output=True, timeout=limit, cwd=folder)
            except subprocess.TimeoutExpired:
                return Timing(None, None)
        printed = done.stdout.decode("latin-1")
        answers = re.findall(self.answer, printed)
        if not answers or int(answers[-1]) != expected:
            raise AssertionError(f"{self.variable} gave {answers[-1:]} for {path}, where {expected} is right")
        return Timing(self.unit * float(re.findall(self.seconds, printed)[-1]) if self.seconds else seconds, seconds)


#: TSM-MWC, as a program that takes a weighted DIMACS file and prints these two lines.
TSM = Program("TSM", "{path}", r"WEIGHT (\d+)", r"SOLVE (\S+)")
HBBMC = Program("HBBMC", "{path} 3", r"#mc = (\d+)", r"runtime = (\S+) ms", 1e-3)
#: Pivoter must be started in its own folder, so the variable names a script that goes there.
PIVOTER = Program("PIVOTER", "-i {path} -t A -k 0 -d 0", r"(\d+)\.0+ total cliques", r"degen\n([\d.]+),")
WE_GOT_YOU_COVERED = Program("WEGOTYOUCOVERED", "{path}", r"VC size:\s+(\d+)")
MOMC = Program("MOMC", "{path}", r"Max_CLQ (\d+)", r" Time ([\d.]+)")
#: CliSAT's release of 2025, with each of its two orders and with its heuristic.
CLISATS = [Program("CLISAT", f"{{path}} {{limit}} {order} 1", r"\bw:(\d+)", r"t_search: (\S+)") for order in (1, 2)]
