"""Run the example's queries, and compare their counts with those of a model of its table."""

import subprocess
import sys
from itertools import starmap

QUERIES = {
    "price < 100 and quantity >= 25 or discount = 0": lambda p, q, d: p < 100 and q >= 25 or d == 0,
    "price<=99.75": lambda p, q, d: p <= 99.75,
    "quantity != 7 and discount > 8 and price >= 512.5": lambda p, q, d: q != 7 and d > 8 and p >= 512.5,
    "price = 0.25 or price > 1000 or quantity < 2 and price != 3 or discount <= -1":
        lambda p, q, d: p == 0.25 or p > 1000 or q < 2 and p != 3,
    "quantity > 50": lambda p, q, d: False,
    "discount >= 0": lambda p, q, d: True,
}

rows, random = [], 1
for _ in range(1000003):
    random = (random * 6364136223846793005 + 1442695040888963407) % 2**64
    rows.append(((random >> 52) / 4, (random >> 36 & 0xffff) % 50 + 1, (random >> 20 & 0xffff) % 11))

for query, holds in QUERIES.items():
    count = sum(starmap(holds, rows))
    output = subprocess.check_output([sys.argv[1], query], text=True)
    assert ": vectorized loop" in output and f"\n{count} of 1000003 rows" in output, (query, output)
