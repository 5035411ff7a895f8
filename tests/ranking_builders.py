"""Small runs to rank."""

import drop_dash


def answer_rows(answers, gold="yes", start=0):
    return [
        {"id": f"q{at}", "question": f"Question {at}?", "gold": gold, "prediction": answer}
        for at, answer in enumerate(answers, start)
    ]


def answering(*answers, gold="yes"):
    return drop_dash.load(answer_rows(answers, gold))


def scoring(scores):
    return answering(*("yes" if score else "no" for score in scores))
