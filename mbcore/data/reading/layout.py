"""What the caller of `read` has settled."""

from dataclasses import dataclass, field

from mbcore.core.progress import Progress

ROLES = ("gene", "annotation", "sample", "ignore")


@dataclass(frozen=True)
class Layout:
    """The options of `read`, by their names there. None leaves one to the evidence."""

    orientation: str | None = None
    name_column: str | bool | None = None  # False if no column holds names
    sheet: str | None = None
    layer: str | None = None
    header: bool | None = None
    decimal: str | None = None
    measure: str | None = None
    odd_columns: str | None = None
    sample_column: str | None = None
    gene_column: str | None = None
    value_column: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    listed: set[str] = field(default_factory=set)  # the cells of the sample sheets
    progress: Progress = field(default_factory=Progress)
