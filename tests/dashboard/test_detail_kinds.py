from typing import get_args

import pytest

from dashboard import labels
from network.models import Grant, Party
from network.protocol.fields import GrantableKind
from network.protocol.screening import DetailKind
from network.protocol.screening.details import DETAIL_RULES

pytestmark = pytest.mark.one_database


def test_every_kind_of_personal_detail_is_complete():
    assert set(DETAIL_RULES) == labels.DETAILS.keys() - {Party.LEDGER_KIND} == set(DetailKind)
    assert set(Grant.Kind.values) == set(get_args(GrantableKind)) <= set(DetailKind)
