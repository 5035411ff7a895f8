"""Builders for small input files."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_file(path, content):
    """A list becomes JSON lines, a dict one JSON object."""
    if isinstance(content, list | dict):
        content = as_lines(content) if isinstance(content, list) else json.dumps(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def problems(result):
    return {problem.kind: problem.count for problem in result.problems}


def drop_answer(answer):
    return answer if isinstance(answer, dict) else {"spans": answer} if isinstance(answer, list) else {"number": answer}


def drop_gold(*questions, passage="Ann met Bob in 1990."):
    """Each question is (id, answer, further answers...). A string is a number and a list is spans."""
    pairs = [
        {
            "query_id": id,
            "question": "What?",
            "answer": drop_answer(first),
            "validated_answers": list(map(drop_answer, more)),
        }
        for id, first, *more in questions
    ]
    return {"p1": {"passage": passage, "qa_pairs": pairs}}


def wana_row(article, annotations, answer, **more):
    """An annotation is None (no answer), "YES", "NO", or a text whose last occurrence is the span."""
    kinds = [
        "no_answer" if text is None else "yes_no" if text in ("YES", "NO") else "minimal_span" for text in annotations
    ]
    starts = [
        article.encode().rindex(t.encode()) if kind == "minimal_span" else -1
        for t, kind in zip(annotations, kinds, strict=True)
    ]
    return {
        "language": "turkish",
        "question": "Kim?",
        "article_plaintext": article,
        "answer_types": kinds,
        "answer_start_byte_indices": starts,
        "answer_end_byte_indices": [
            -1 if at < 0 else at + len(t.encode()) for t, at in zip(annotations, starts, strict=True)
        ],
        "answer_texts": [text or "NULL" for text in annotations],
        **({} if answer is None else {"generated_answer": answer}),
        **more,
    }


def harness_row(doc_id, scores, target, options=None, scored=None, **more):
    """In the shape of 0.4.4 and later. Letters are scored unless `scored` says otherwise."""
    letters = "ABCDE"[: len(scores)]
    options = options or [f"option {letter}" for letter in letters]
    requests = [{"arg_0": "Prompt", "arg_1": f" {text}"} for text in scored or letters]
    return {
        "doc_id": doc_id,
        "doc": {"question": f"Question {doc_id}", **dict(zip(letters, options, strict=True))},
        "target": target,
        "arguments": {f"gen_args_{at}": request for at, request in enumerate(requests)},
        "filtered_resps": [[str(score), "False"] for score in scores],
        **more,
    }


def shown(run, row=0):
    return run.scored.rule.show(run.scored.questions[row], run.scored.predictions[row], run.scored.settings)


def marked(segments, role):
    return [segment.text for segment in segments if role in segment.roles]
