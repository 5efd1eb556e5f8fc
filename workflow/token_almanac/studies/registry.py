"""Every study by name, with what it needs. The Snakefile includes a rule file for each.

The names are those of core/study_names.py.
"""

from token_almanac.studies.budgets import settings as budgets
from token_almanac.studies.claims import settings as claims
from token_almanac.studies.comprehension import settings as reading
from token_almanac.studies.content import settings as content
from token_almanac.studies.extensions import settings as extensions
from token_almanac.studies.formats import settings as formats
from token_almanac.studies.languages import settings as languages
from token_almanac.studies.overview import settings as overview
from token_almanac.studies.parity import settings as parity
from token_almanac.studies.prices import settings as prices
from token_almanac.studies.requests import settings as requests
from token_almanac.studies.vocabulary import settings as vocabulary

STUDIES = {
    "languages": languages.STUDY,
    "formats": formats.STUDY,
    "content": content.STUDY,
    "vocabulary": vocabulary.STUDY,
    "requests": requests.STUDY,
    "budgets": budgets.STUDY,
    "extensions": extensions.STUDY,
    "parity": parity.STUDY,
    "claims": claims.STUDY,
    "reading": reading.STUDY,
    "prices": prices.STUDY,
    "overview": overview.STUDY,
}
