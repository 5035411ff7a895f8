"""The text that an output states, its place, and a user's own pattern. All outputs here are model-written."""

import random
import re

import pytest

from drop_dash.text.stated import (
    RULE_LABELS,
    by_pattern,
    looks_like_output,
    stated_option,
    stated_text,
    thinking_ranges,
)

STATEMENTS = [
    ("<answer> Ann Lee </answer>", "Ann Lee", "tag"),
    ("<answer>$\\boxed{7}$</answer>", "7", "tag"),
    ('{"answer": "Ann \\"Red\\" Lee", "sure": true}', 'Ann "Red" Lee', "json"),
    ('{"answer": 7.50}', "7.50", "json"),
    ('{"answer": ["Ann", "Bob"]}', "Ann, Bob", "json"),
    ("9 - 2 = 7\n\n**Answer:** 7 yards.", "7 yards", "phrase"),
    ("**Answer: Ann Lee**", "Ann Lee", "phrase"),
    ("**Final Answer**\n\n7", "7", "phrase"),
    ("The answer is **Ann Lee**, who ran furthest.", "Ann Lee", "phrase"),
    ("The answer is **Ann** and **Bob**.", "Ann and Bob", "phrase"),
    ('The answer is "Ann Lee".', "Ann Lee", "phrase"),
    ("The answer is Dr. Ann B. Lee. She ran furthest.", "Dr. Ann B. Lee", "phrase"),
    ("The answer is 7.5, because half a yard counts.", "7.5", "phrase"),
    ("Answer: the U.S.", "the U.S.", "phrase"),
    ("**Answer:**\n- Ann\n- Bob\n\nBoth ran.", "Ann, Bob", "phrase"),
    ("<answer>The answer is 'Ann'.</answer>", "Ann", "phrase"),
    ("The answer is 7 (9 - 2).", "7", "phrase"),
    ("Answer: Who Ran?", "Who Ran?", "phrase"),
    ("Answer: $7", "$7", "phrase"),
    ("Answer: no answer", "no answer", "phrase"),
    ("Answer: not stated", "not stated", "phrase"),
    ("Answer: right tackle", "right tackle", "phrase"),
    ("The answer is Will Smith.", "Will Smith", "phrase"),
    ("Answer: to the north", "to the north", "phrase"),
    ("Answer: The yard count is **7**.", "7", "phrase"),
    ("The final answer is: $\\frac{1}{2}$", "\\frac{1}{2}", "phrase"),
    ("The final answer is $7$. I hope it is correct.", "7", "phrase"),
    ("Answer: 6\nI forgot one.\nAnswer: 7", "7", "phrase"),
    ("Answer: 7\n\nThis answer is based on the second line.", "7", "phrase"),
    ("Answer: 7\n\nThe answer is found by subtracting.", "7", "phrase"),
    ("Answer: 7\n\nQuestion: And Bob?\nAnswer: 2", "7", "phrase"),
    ("Odpověď zní: 7. ledna", "7. ledna", "phrase"),
    ("الإجابة هي: القاهرة.", "القاهرة", "phrase"),
    ("الجواب هو بيروت", "بيروت", "phrase"),
    ("Պատասխան՝ Երևան։", "Երևան", "phrase"),
    ("Պատասխանը Երևան է։", "Երևան", "phrase"),
    ("Cavab: Bakı", "Bakı", "phrase"),
    ("Düzgün cavab Bakıdır.", "Bakı", "phrase"),
    ("پاسخ نهایی تهران است.", "تهران", "phrase"),
    ("התשובה היא חיפה.", "חיפה", "phrase"),
    ("Ҷавоб Душанбе аст.", "Душанбе", "phrase"),
    ("Doğru cevap İzmir'dir.", "İzmir", "phrase"),
    ("\\[\n\\boxed{1{,}200 \\text{ yards}}\n\\]", "1,200 yards", "boxed"),
    ("That gives $\\boxed{\\frac{7}{2}}$", "\\frac{7}{2}", "boxed"),
    ("**Final Answer**\nAnn ran \\boxed{7} yards more.", "7", "phrase"),
    ("9 - 2 = <<9-2=7>>7\n#### 7", "7", "hashes"),
    ("Ann has 9, Bob 2.\n\nResult: 7", "7", "conclusion"),
    ("<think>The answer is 11.</think>\n\nAnn Lee", "Ann Lee", "bare"),
    ("<pad> no answer</s><pad>", "no answer", "bare"),
    ("Take 2 from 9.\n7", "7", "last_line"),
    ("Take 2 from 9.\n\nAnn ran **7 yards** more.", "7 yards", "emphasis"),
    ("Ann has 9, Bob 2. Therefore, the difference is 7.", "7", "last_sentence"),
]


@pytest.mark.parametrize(("output", "answer", "rule"), STATEMENTS)
def test_stated_text(output, answer, rule):
    assert stated_text(output)[:2] == (answer, rule)
    assert rule in RULE_LABELS
    assert looks_like_output(output)


@pytest.mark.parametrize(
    "answer",
    ["7", "B", "Ann Lee", "no answer", "the U.S.", "He left.\nShe stayed.", "an answering machine", "x < 3"],
)
def test_a_bare_answer_states_itself(answer):
    assert stated_text(answer) == (answer, "bare", 0, len(answer), False)
    assert not looks_like_output(answer)


@pytest.mark.parametrize(
    "output",
    [
        " \n",
        "Let's add the yards. Ann ran 9 and",
        "Ann ran 9.\n\nThe answer is",
        "Ann ran 9.\n\nThe answer is not in the passage.",
        "#### Step 1\nAdd the yards.\n\n#### Step 2",
        '{"answer": null}',
        '{"answer": ""}',
        "So \\boxed{7",
        "<think>Answer: 7",
    ],
)
def test_no_text_is_guessed(output):
    assert stated_text(output)[:4] == ("", "", 0, 0)


def test_the_place_is_in_the_original_output():
    output = "<s><think>İİİ</think>İyi. The correct answer is (B). Bye"
    statement = stated_option(output, "ABCD")
    assert output[statement.start : statement.end] == "The correct answer is (B)"


@pytest.mark.parametrize(
    ("output", "blocks", "is_unfinished"),
    [
        ("7", [], False),
        ("<think>a</think>7<THINKING>b</THINKING>", ["<think>a</think>", "<THINKING>b</THINKING>"], False),
        ("a</think>7", ["a</think>"], False),
        ("7<think>a", ["<think>a"], True),
        ("<|channel|>analysis<|message|>a", ["<|channel|>analysis<|message|>a"], True),
    ],
)
def test_thinking(output, blocks, is_unfinished):
    assert [output[start:end] for start, end in thinking_ranges(output)] == blocks
    assert stated_text(output).is_unfinished == is_unfinished


def test_a_pattern_takes_its_last_match_outside_thinking():
    pattern = re.compile(r"pick (\w+)|take (\w+)")
    assert by_pattern("pick 1, take 2<think>pick 3", pattern) == ("2", "pattern", 8, 14, True)
    assert by_pattern("1 then 22.", re.compile(r"\d*")).answer == "22"
    assert by_pattern("nothing", pattern) == ("", "", 0, 0, False)


@pytest.mark.parametrize(("output", "letter"), [("pick b", "B"), ("pick Oslo", "A"), ("pick Z", "")])
def test_a_pattern_gives_a_letter_when_there_are_options(output, letter):
    assert by_pattern(output, re.compile(r"pick (\w+)"), ("Oslo", "Rome")).answer == letter


def test_any_mix_of_fragments_gives_a_place_inside_the_output():
    draw = random.Random(1)
    fragments = [part for output, _, _ in STATEMENTS for part in re.split(r"(\W)", output)] + list("ABAB()\n")
    for _ in range(1000):
        output = "".join(draw.choices(fragments, k=draw.randint(1, 12)))
        for statement in (stated_text(output), stated_option(output, ("7", "Ann Lee", ""))):
            assert 0 <= statement.start <= statement.end <= len(output), output
            assert bool(statement.answer) == bool(statement.rule) == (statement.start < statement.end), output


@pytest.mark.parametrize(
    ("ending", "answer"),
    [
        ("Wait, it is 6.", "6"),
        ("Actually, 6 goals, not 5.", "6 goals"),
        ("Sorry, I meant Ann Lee.", "Ann Lee"),
        ("Actually, it is worth a check.", "5"),
        ("Actually, Lee kicked them all.", "5"),
        ("Actually, 2 came in overtime.", "5"),
        ("Wait, it is 6? No, I counted one twice.", "5"),
    ],
)
def test_a_closing_correction_needs_no_answer_phrase(ending, answer):
    assert stated_text(f"The answer is 5. {ending}").answer == answer


@pytest.mark.parametrize(
    ("output", "answer"),
    [("It is 4", "4"), ("The total was 1,200.", "1,200"), ("It is not 4", "It is not 4"), ("age is 4", "age is 4")],
)
def test_a_short_sentence_gives_its_number(output, answer):
    assert stated_text(output).answer == answer
