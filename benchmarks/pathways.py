"""How long `enrich` takes for 500 of 20,000 human genes, with and without loading the annotation.

python -m benchmarks.pathways
"""

import time

import numpy as np
import pandas as pd

from mbcore import Dataset, enrich
from mbcore.genes.organisms import HUMAN, read_table


def main() -> None:
    random = np.random.default_rng(0)
    table = read_table(HUMAN.key, ["symbol", "ids"]).to_pandas()
    genes = random.choice(
        table["symbol"][table["ids"].str.startswith("ENSG")], 20_000, replace=False
    ).tolist()
    data = Dataset(pd.DataFrame(np.zeros((2, len(genes))), columns=genes), genes)
    for call in ("first", "second"):
        start = time.process_time()
        enrich(random.choice(genes, 500, replace=False), data)
        print(f"{call} call: {time.process_time() - start:.2f} s of processor time")


if __name__ == "__main__":
    main()
