"""What names reveal: whether they belong to genes, to samples, or to facts about either."""

import re
from collections.abc import Sequence


def _words(*patterns: str) -> re.Pattern[str]:
    """Any of these space-separated patterns, in any case."""
    return re.compile("|".join(" ".join(patterns).split()), re.IGNORECASE)


# These are matched against whole column titles, after `squeeze`.
GENE_TITLE = _words(
    "(ensembl|entrez|ncbi|hugo|hgnc|official)?(gene|probe|probeset|transcript)s?(stable)?(id|name|symbol)?s?",
    "(feature|mirna|tracking|protein)s?(ids?|name|group)? (hugo|hgnc|mgi)?symbol idref locus(tag)? orf",
    "(otu|asv|taxon|metabolite)s?(id|name)? pg(proteingroups|genes)",
    "(entrez|ensembl|refseq|uniprot)(id)? targetid hybridizationref compositeelementref",
)
SAMPLE_TITLE = _words(
    "(sample|patient|subject|cell|donor|individual|array|run|mouse|animal|barcode|specimen)s?(id|name)?"
)
NAME_TITLE = _words("(id|name|identifier|index|rownames?|unnamed0)?")
DESCRIPTION_TITLE = _words("(pr)?(gene|protein)?(description|title)s? product proteinnames? fastaheaders?")
SYMBOL_TITLE = _words(
    "(pr|official|hugo|hgnc|mgi)?(gene)?symbols? (external|associated)?genenames? geneshortname featurename"
)
COMPARISON = _words(".*(log2?fc|foldchange|[pq]value|padj).* (.*adj)?[pq]val(adj)?")
TEST = _words(COMPARISON.pattern, "p fdr")
CHROMOSOME, START = _words("(gene)?(chr|chrom) chromosome.* seqnames"), _words("(loc)?start(position|bp)?")
GENE_FACT = _words(
    "(pr)?(gene|transcript|effective|eff|exon)?(length|width|start|end|biotype|type|description|title)",
    CHROMOSOME.pattern,
    "(gene)?strand (gene)?gc(content|percent)? gweight gorder cytoband",
    "(gene)?(start|end)(position|bp) locusid basemean.* aveexpr logcpm lfcse (test)?stat fdr",
    COMPARISON.pattern,
    "pct[12] (row)?(mean|average|total|sum)",
    ".*detection(pval)?\\d* .*peptides n(proteotypic)?sequences molweightkda sequence(coverage|length)",
)
GROUP_MEAN = _words("(?!base|row).+(mean|average|avg) (mean|average|avg).+")
# Beside a title of the first kind, one of the second is a statistic. Alone, it may name a sample.
STATISTICS = {
    _words("aveexpr"): _words("t b f"),
    _words("logcpm"): _words("f lr"),
    _words(".*peptides"): _words("id score intensity ibaq msmscount numberofproteins"),
    GROUP_MEAN: _words(".*(sd|sem|stdev) (sd|sem|stdev).*"),
}
SAMPLE_FACT = _words(
    "(class|group|condition|treatment|label|outcome|response|phenotype|status|diagnosis|disease)(id|code)?",
    "age(at.*|in.*|years?|yrs?|months?|days?)? sex gender batch(id|no|number)? plate lane replicate cohort",
    "stage grade (sub|cell)type tissue genotype cluster time(point)? days? hours? weeks? dose bmi weight",
    "survival.* event censored (os|pfs|dfs|rfs)(time|status|event|months|days) rin lib(rary)?size height",
    "treated responder casecontrol ncounts ngenes percentmito purity year eweight smok(er|ing)",
    "(collection|sampling)?date (size|norm)factors?",
)
TARGET_TITLE = _words("target y class outcome response phenotype label")
SUMMARY_TITLE = _words("(grand)?totals? sum mean average median")
UNIT_TITLE = _words("units?")
ASSAY_TITLE, CYCLE_TITLE = _words("(target|detector|assay)(name)?"), _words("c[tqp\u0442](mean|value)?")
NPX_TITLE, WELL_TITLE = _words("npx"), _words("well(position)? pos(ition)? (tech(nical)?)?rep(licate)?")
# The columns of a long table.
SAMPLE_KEY = _words(SAMPLE_TITLE.pattern, "r?filename rawfile")
GENE_KEY = _words(GENE_TITLE.pattern, ASSAY_TITLE.pattern, "proteingroups analyte")

# These are matched against names as they were typed.
NUMBER_TITLE = _words(r"[\W_](id|no|nr|number)\W*$ entrez accession")
TALLY_ROW = _words(
    "__[a-zA-Z_]+ N_(unmapped|multimapping|noFeature|ambiguous)",
    "no_feature ambiguous too_low_aQual not_aligned alignment_not_unique",
)
DECOY_ROW = _words("(REV|CON)__.*")
MEASURES = [  # where each sample has several columns, the first of these that is there is read
    re.compile(rf"(?:^|[\W_])(?:{measure})(?:$|[\W_])", re.IGNORECASE)
    for measure in (
        "(max)?lfq|reporter.intensity.corrected|avg.beta|beta.value",
        "intensity|signal|abundances?|area|quantity",
        "(raw|read|expected).?counts?",
        "(?<!normali[sz]ed.)(?<!norm.)counts?",
        "tpm",
        "[fr]pkm",
    )
]
NO_AMOUNT = _words(
    r"(?<![a-z])([pq].?val(ue)?|conf|peptides?|psms?|n?beads?|detection|stderr|sd|sem|ratio)(?![a-z])"
)
SURE_MEASURE = _words(
    "intensity abundances? quantity counts? tpm [fr]pkm cpm (max)?lfq ibaq normali[sz]ed [pq]val(ue)? stderr"
)
MEASURE_WORD = _words(  # the rest can be part of a sample's name too
    SURE_MEASURE.pattern,
    "signal area beta corrected scaled razor unique estimate",
    "peptides? psms? coverage conf n?beads? detection ratio sd sem",
)
DATE = _words(
    r"\d\d?[-.\s]+(mar|mär|mrz|apr|sept?|oct|okt|nov|dec|dez|feb)(-\d+)? (mar|apr|sep|oct|nov|dec|feb)-\d\d",
    r"\d{4}-\d\d-\d\d(\s00:00:00)? \d\d?/\d\d?/\d{2,4}",
)
GENE_ID = _words(
    r"ENS[A-Z]*[GTP]\d{6} .*[_-][as]t$ AFFX ILMN_ A_\d\d_P cg\d{8} MIMAT [a-z]{3}-(mir|let) [NX][MR]_\d",
    r"FBgn WBGene Y[A-P][LR]\d{3}[WC] AT[1-5]G\d{5} b\d{4}$ rs\d+$ LOC\d .+\|\d+$",
    r"[0-9a-f]{32}$ (otu|asv)_?\d (sp|tr)\| XLOC_ .*DN\d+_c\d+_g\d",
    r"(gene|probe|feature|protein|g)[\s_.-]?\d+$",
    r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})(;|-\d|$)",
)
GENE_SYMBOL = _words(
    r"(RP[LS]|ZNF|ZFP|SLC|CD|CDK|IL|COL|KRT|MMP|CYP|CXCL|CCL|FOX[A-Z]|HOX[A-D]|SOX|ABC[A-G]|ATP|TMEM)\d\w*$",
    r"(FAM|WNT|GATA|STAT|MAPK|AKT|BRCA|ERBB|ESR|FGFR?|TGFB|CASP|NDUF[A-Z]|SMAD|NOTCH|BCL|PIK|CDKN)\d\w*$",
    r"(TP53|ACTB|GAPDH|MYC|EGFR|PTEN|[KNH]RAS|BRAF|TNF|VEGFA|A1BG|A2M|RB1|MKI67|B2M|JUN|FOS|ALB)$ MT- HLA-",
)
SAMPLE_ID = _words(
    r"GSM\d [SED]R[RXS]\d TCGA[-.] GTEX[-.] SAM[NE] [ACGT]{12} .*\.(bam|sam|cel|fastq|fq)(\.gz)?$",
    r"(s|pt?)[\s_.-]?\d+$ (.*[\W_])?(sample|patient|subject|donor|mouse|cell|rep|day)(?![a-z])",
    r"(.*[\W_])?(ctrl|control|case|wt|ko|(un)?treated|trt|tumou?r|normal|mock|dmso)(?![a-z])",
)


def squeeze(title: str) -> str:
    """
    >>> squeeze("Entrez_Gene_Id")
    'entrezgeneid'
    """
    return re.sub(r"[\W_]", "", title).lower()


def measure_words(title: str) -> set[str]:
    """
    >>> sorted(measure_words("ctl_1 MaxLFQ Intensity")), measure_words("ReferenceIntensity")
    (['intensity', 'maxlfq'], {'intensity'})
    """
    words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z][a-z])|(?<=\d)(?=[A-Z])", title)
    return {word.lower() for word in words if MEASURE_WORD.fullmatch(word)}


def preferred(titles: Sequence[str]) -> list[str]:
    """The titles that name the first of `MEASURES` that any does.

    >>> preferred(["cov", "FPKM", "TPM"])
    ['TPM']
    """
    amounts = [title for title in titles if not NO_AMOUNT.search(title)]
    return next(filter(None, (list(filter(measure.search, amounts)) for measure in MEASURES)), [])


def is_surely_measure(title: str) -> bool:
    return any(map(SURE_MEASURE.fullmatch, measure_words(title)))


def unnumbered(title: str) -> str:
    return re.sub(r"\d+", "0", title)


def shape(title: str) -> str:
    """
    >>> shape("ctl_1"), shape("Drug_12"), shape("Ratio 8h")
    ('a_0', 'a_0', 'a 0a')
    """
    return re.sub(r"[^\W\d_]+", "a", unnumbered(title))


def is_title(title: str, *kinds: re.Pattern[str]) -> bool:
    return any(kind.fullmatch(squeeze(title)) for kind in kinds)


def titled(titles: Sequence[str], *kinds: re.Pattern[str]) -> list[int]:
    """The places of the titles of these kinds."""
    either = re.compile("|".join(kind.pattern for kind in kinds))
    squeezed = re.sub(r"[^\w\0]|_", "", "\0".join(titles)).lower().split("\0")  # one pass for 60,000 titles
    return [place for place, title in enumerate(squeezed[: len(titles)]) if either.fullmatch(title)]


def are_of_places(titles: Sequence[str]) -> bool:
    """Whether they say where in the genome each row lies."""
    return bool(titled(titles, CHROMOSOME) and titled(titles, START))


def share(names: Sequence[str], pattern: re.Pattern[str]) -> float:
    """About what share of the names start with this pattern."""
    some = names[:: 1 + len(names) // 300]
    return sum(pattern.match(name[:200]) is not None for name in some) / max(1, len(some))
