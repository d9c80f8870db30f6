"""Run as a script, so that no other test has loaded a kernel: prints those that the warm-up missed."""

import gc

import numpy as np
import pandas as pd

import mbcore
from mbcore.warm_up import warm_up


def signatures():
    kernels = [each for each in gc.get_objects() if type(each).__name__ == "CPUDispatcher"]
    return {
        (kernel.py_func.__module__, kernel.__name__, str(signature))
        for kernel in kernels
        if kernel.py_func.__module__.startswith("mbcore")
        for signature in kernel.signatures
    }


def tables():
    random = np.random.default_rng(0)
    numbers = mbcore.example("random", n=120, p=25).frame
    numbers = numbers.rename(columns={numbers.columns[0]: "y"})
    codes = pd.DataFrame(random.integers(3, size=(150, 8)), columns=[*"abcdefgy"])
    yield numbers.astype(np.float32)
    yield pd.DataFrame(np.asfortranarray(numbers), columns=numbers.columns).iloc[::-2]
    yield numbers.assign(y=pd.qcut(numbers["y"], 6, labels=[*"abcdef"]), copy=numbers.iloc[:, 1])
    yield numbers.iloc[:, :2].mask(random.random((120, 2)) < 0.1)
    yield codes.assign(y=codes["a"] + codes["b"]).astype(np.int8)
    yield codes.astype(str)[["a", "y"]]
    yield mbcore.prepare(numbers.assign(batch=[*"abc"] * 40), "y", adjust=["batch"])
    yield mbcore.prepare(numbers.assign(donor=[*map(str, range(60))] * 2), "y", individual="donor")
    yield mbcore.prepare(pd.DataFrame(random.poisson(30, (12, 7000))).rename(columns={0: "y"}))


if __name__ == "__main__":
    warm_up()
    known = signatures()
    for data in tables():
        for method in ("auto", "hiton-mb"):
            mbcore.blanket(data, "y", method)
        for method in ("exccd", "excd", "incd"):
            mbcore.rank(data, "y", method)
        mbcore.graph(data)
        mbcore.pc(data, alpha=1e-4)
    print(f"{len(known)} kernels", *sorted(signatures() - known), sep="\n")
