from .enrichment import Enrichment as Enrichment
from .enrichment import enrich as enrich
from .gene_sets import read_gmt as read_gmt
from .names import GeneFacts as GeneFacts
from .names import bundled_symbols as bundled_symbols
from .names import describe as describe
from .names import known_regulators as known_regulators
from .searching import search as search
