import pytest

from network.matching.requests import _masked

pytestmark = pytest.mark.one_database


def test_a_handle_between_letters_of_another_script_is_masked_and_the_words_around_it_stay():
    assert _masked("联系@noor谢谢") == "联系[handle]谢谢"
