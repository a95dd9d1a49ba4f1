"""Where the files that the tests read are kept."""

from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
