import random

from drop_dash.rules.text_answers.lenient import meaning
from drop_dash.text.words import positions_of


def test_every_position_is_found_also_where_they_overlap():
    rng = random.Random(0)
    for _ in range(500):
        part, whole = rng.choices("ab", k=rng.randint(1, 5)), rng.choices("ab", k=rng.randint(0, 14))
        assert list(positions_of(part, whole)) == [at for at in range(14) if whole[at : at + len(part)] == part]


def test_a_repeated_number_word_does_not_make_an_ever_longer_number():
    assert meaning("2 thousand million") == ("2000000000",)
    assert max(map(len, meaning("1" + " million" * 500))) < 40
