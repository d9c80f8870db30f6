"""The command line's options. The work is in `commands`, imported late so that --help is instant."""

import argparse
import gc
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from mbcore import __version__
from mbcore.core.errors import DataError
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import Method, Parameter
from mbcore.core.methods.differential import FDR
from mbcore.core.methods.graphs import GRAPHS, PC
from mbcore.core.methods.panels import PANEL
from mbcore.core.methods.preparation import STEPS
from mbcore.core.methods.rankers import RANKERS

_OUT = (
    "write the result here; the ending picks the format: .csv .tsv .xlsx .txt (gene list) .rnk (GSEA) "
    ".html (report) "
    ".py (code) .mbcore (the whole study) .svg .png, and for graphs .graphml .sif .dot"
)
_DEFAULT = "default: %(default)s"
_SPELLED = str.maketrans({"α": "alpha", "ε": "epsilon"})


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if options.command == "app":
        from mbcore.ui.serve import serve

        return serve(rest)
    if rest:
        parser.error(f"unknown arguments: {' '.join(rest)}")
    # The libraries' many objects last until the end, so searching them for garbage only takes time.
    gc.disable()
    from mbcore.cli import commands

    gc.freeze()
    gc.enable()
    try:
        print(_printable(commands.run(options)))
    except DataError as refusal:
        return _refuse(str(refusal))
    except OSError as error:
        return _refuse(f"{error.filename or 'A file'} cannot be used: {error.strerror}.")
    except MemoryError:
        return _refuse("This needs more memory than is free. Keep fewer genes, with --top.")
    except KeyboardInterrupt:
        return 130
    return 0


def _refuse(message: str) -> int:
    print(f"mbcore: {_printable(message)}", file=sys.stderr)
    return 1


def _printable(text: str) -> str:
    """A name in a file must not steer the terminal, nor fail on one that cannot show it."""
    encoding = sys.stdout.encoding or "utf-8"
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    if not encoding.lower().startswith("utf"):  # as when output is redirected on Windows
        text = text.translate(_SPELLED)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="mbcore", description="Find the genes directly tied to a target.")
    parser.add_argument("--version", action="version", version=f"mbcore {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("app", help="open the dashboard; further options go to Streamlit")

    def command(name: str, summary: str, methods: Iterable[Method] = ()) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        _add_data_options(sub)
        declared = {each.name: each for method in methods for each in method.parameters}
        sub.set_defaults(settings=list(declared))
        for each in declared.values():
            how: dict[str, Any] = {"action": "store_true"} if each.kind is bool else {"type": _reader(each)}
            sub.add_argument(f"--{each.name.replace('_', '-')}", default=None, help=_help(each), **how)
        return sub

    inspect = command("inspect", "say how a file is read and prepared")
    inspect.add_argument("--out", type=Path, help="write the prepared table here: .csv .tsv .xlsx .mbcore")
    show = commands.add_parser("show", help="show the result in a saved study", allow_abbrev=False)
    show.add_argument("file", nargs=1, help="a .mbcore file")
    rank = command("rank", "rank the genes", RANKERS.values())
    rank.add_argument("--method", choices=RANKERS, default=next(iter(RANKERS)), help=_DEFAULT)
    differential = command("differential", "give every gene's effect, p-value and FDR")
    differential.add_argument("--fdr", type=float, help=f"{FDR.help} By default {FDR.default}.")
    differential.add_argument(
        "--direction", choices=("up", "down"), help="list only the genes that go this way"
    )
    blanket = command("blanket", "recover the target's Markov blanket", BLANKETS.values())
    panel = command("panel", "find a few genes that predict the target in held-out samples", [PANEL])
    panel.add_argument("--cohort", help="a second cohort's expression table, to test the panel in")
    panel.add_argument("--cohort-samples", help="its sample sheet, whose target is named as the first's")
    enrich = command("enrich", "test which pathways a list of genes is rich in")
    enrich.add_argument("--list", nargs="+", required=True, help="genes, or files with one on each line")
    enrich.add_argument("--sets", help="a GMT file, in place of GO's biological processes")
    graph = command("graph", "learn a causal graph", GRAPHS.values())
    graph.add_argument("--method", choices=GRAPHS, default=next(iter(GRAPHS)), help=_DEFAULT)
    keep = "do not remove hidden factors"
    graph.add_argument("--keep-factors", dest="remove_factors", action="store_false", default=None, help=keep)
    pc = command("pc", "learn a causal graph by the PC algorithm", [PC])
    for sub in (graph, pc):
        _add_knowledge_options(sub)
    regulators = command("regulators", "rank the links from regulators to every gene")
    regulators.add_argument(
        "--among", nargs="+", help="regulators, or files with one on each line; by default the organism's"
    )

    batch = command("batch", "recover many targets' blankets as one edge table", BLANKETS.values())
    compare = command(
        "compare", "score methods against a known graph, or else by prediction", BLANKETS.values()
    )
    compare.add_argument("--methods", nargs="+", help="such as auto iamb exccd correlation trees")
    compare.add_argument("--sizes", nargs="+", type=int, help="sample sizes, with a known graph")
    compare.add_argument("--repeats", type=int, help="draws of each size, with a known graph")
    for sub in (rank, blanket):
        sub.add_argument(
            "--among", nargs="+", help="the only candidates: genes, or files with one on each line"
        )
    for sub in (blanket, batch):
        sub.add_argument("--method", choices=BLANKETS, default=next(iter(BLANKETS)), help=_DEFAULT)
    for sub in (batch, compare):
        sub.add_argument("--targets", nargs="+", help="names, or files with a name on each line")
        sub.add_argument("--scheduler", dest="executor", metavar="ADDRESS", help="a Dask scheduler to run on")
        sub.add_argument("--journal", help="keep finished work in this file, and carry on from it")
    for sub in (rank, differential, blanket, graph, pc, regulators, batch, compare, panel, enrich, show):
        sub.add_argument("--out", type=Path, help=_OUT)
    for sub in (rank, differential, blanket, graph, pc, batch, compare, panel):
        _add_target_options(sub)
    return parser


def _add_knowledge_options(parser: argparse.ArgumentParser) -> None:
    for rule in ("required", "forbidden"):
        parser.add_argument(
            f"--{rule}", nargs=2, action="append", metavar=("FROM", "TO"), help=f"a {rule} arrow"
        )
    tier = "one tier; repeat in time order"
    parser.add_argument("--tier", dest="tiers", nargs="+", action="append", metavar="GENE", help=tier)


def _add_target_options(parser: argparse.ArgumentParser) -> None:
    target = parser.add_argument_group("treating the target")
    kind = target.add_mutually_exclusive_group()
    kind.add_argument("--target-type", choices=("class", "continuous"), help="overrule the guess")
    kind.add_argument("--classes", nargs="+", metavar="CLASS", help="compare these classes with the rest")
    kind.add_argument("--order", nargs="+", metavar="CLASS", help="the classes in order, lowest first")
    kind.add_argument("--event", help="survival: the target is a time, and this column says how it ended")
    target.add_argument("--against", nargs="+", metavar="CLASS", help="with --classes, in place of the rest")
    target.add_argument("--event-value", nargs="+", metavar="VALUE", help="the values that mean an event")


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="*", help="an expression matrix, one file a sample, a BIF network or a .mbcore study"
    )
    parser.add_argument("--target", help="the gene or annotation to explain")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--example", help="a bundled example, such as alarm, in place of a file")
    reading.add_argument("--samples", action="append", help="a sample sheet")
    reading.add_argument("--annotation", help="a table of gene symbols")
    reading.add_argument("--truth", help="a known graph to score against")
    reading.add_argument("--orientation", choices=("genes_in_rows", "samples_in_rows"))
    reading.add_argument("--sheet", help="which sheet of a workbook")
    reading.add_argument("--name-column", help="the column that names the rows")
    reading.add_argument("--header", action=argparse.BooleanOptionalAction, help="the first row holds names")
    role = "treat a name as a gene, annotation or sample, or ignore it"
    reading.add_argument(
        "--role", dest="roles", nargs=2, action="append", metavar=("NAME", "ROLE"), help=role
    )
    reading.add_argument("--layer", help="which matrix of an .h5ad file: X, raw or a layer")
    reading.add_argument("--measure", help="which of a sample's several columns, such as CPM")
    reading.add_argument(
        "--odd-columns", choices=("keep", "drop", "only"), help="of those that may be samples"
    )
    for part in ("sample", "gene", "value"):
        reading.add_argument(f"--{part}-column", help=f"the column of a long table that holds each {part}")
    reading.add_argument("--cls-class", help="the answer to a question about a CLS file")
    reading.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    reading.add_argument("--encoding", help="such as cp1250, for text that is not UTF-8")
    reading.add_argument("--n", type=int, help="samples to draw from a network")
    reading.add_argument("--seed", type=int, help="another seed draws other samples")
    preparing = parser.add_argument_group("preparing")
    preparing.add_argument("--no-prepare", action="store_true", help="use the values as they are in the file")
    preparing.add_argument("--skip", action="append", default=[], choices=STEPS, help="leave one step out")
    preparing.add_argument("--scale", help='what the values are, such as "raw counts" or "logged values"')
    preparing.add_argument("--top", type=int, help="keep this many of the most variable genes")
    preparing.add_argument("--genes", help="a file that lists the genes to keep")
    preparing.add_argument(
        "--subset",
        nargs=2,
        action="append",
        default=[],
        metavar=("ANNOTATION", "VALUE"),
        help="keep only these samples",
    )
    preparing.add_argument("--leave-out", action="append", default=[], help="a sample to leave out")
    preparing.add_argument(
        "--adjust", action="append", default=[], help="an annotation whose effect to remove"
    )
    preparing.add_argument("--individual", help="the annotation that names each sample's patient or donor")
    preparing.add_argument(
        "--candidate", action="append", default=[], help="an annotation to treat like a gene"
    )


def _reader(parameter: Parameter) -> Callable[[str], Any]:
    def number(text: str) -> Any:  # argparse says "invalid number value"
        return text if text in parameter.choices else parameter.kind(text)

    return number


def _help(parameter: Parameter) -> str:
    allowed = ["a number", *parameter.choices] if parameter.limits else parameter.choices
    choices = f" Choices: {', '.join(allowed)}." if parameter.choices and parameter.kind is not bool else ""
    return (parameter.help + choices).replace("%", "%%").translate(_SPELLED)
