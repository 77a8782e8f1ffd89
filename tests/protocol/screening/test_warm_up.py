import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from network.protocol.screening import screen, warm_up

warm_up()
loaded = set(sys.modules)
screen("See https://example.org/a, or ring +81 3 1234 5678 or 030 901820 at 12 Main Street.")
print(sorted(set(sys.modules) - loaded))
"""


def test_a_message_after_warming_up_imports_nothing():
    root = Path(__file__).parents[3]
    result = subprocess.run([sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, text=True, check=True)
    assert result.stdout == "[]\n"
