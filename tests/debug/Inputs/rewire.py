"""rewire.py WEFT INPUT SCRATCH [COUNT]: points references to metadata at other nodes, at random, and compiles that."""

import random
import re
import subprocess
import sys
from pathlib import Path

weft, text, scratch = sys.argv[1], Path(sys.argv[2]).read_text(), Path(sys.argv[3])
text = re.sub(r"^;.*\n", "", text, flags=re.M)
nodes = [*re.findall(r"^(!\d+) =", text, re.M), "!{}"]
commands = [["-O0"], ["-O2", "-S"], ["opt", "-S"], ["opt"]]
for seed in range(int(sys.argv[4]) if len(sys.argv) > 4 else 48):
    choices = random.Random(seed)
    scratch.write_text(re.sub(r"(?<=[ {(])!\d+",
                              lambda old: choices.choice(nodes) if choices.random() < 0.08 else old[0], text))
    result = subprocess.run([weft, *commands[seed % len(commands)], scratch, "-o", scratch.with_suffix(".out")],
                            capture_output=True, text=True, errors="replace", timeout=60)
    if result.returncode:
        sys.exit(f"seed {seed}: status {result.returncode}\n{result.stderr}")
