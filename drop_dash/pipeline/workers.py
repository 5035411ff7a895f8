"""Scores and diagnoses a large run of text answers on further cores.

loky's executor is the standard one but for how it starts a process: it neither forks, which is unsafe beside
Streamlit's threads, nor imports the caller's script again, which a notebook lacks and a plain script does not expect.
"""

import gc
import multiprocessing
import pickle
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import NamedTuple

from drop_dash.model.problems import Marks, Place
from drop_dash.model.records import Evidence, Gold, ModelSpan, Pair, Prediction, Question
from drop_dash.model.rule import Rule
from drop_dash.model.settings import Settings
from drop_dash.pipeline.answers import Answers
from drop_dash.pipeline.read import Progress
from drop_dash.pipeline.table import Table

# Below this, starting a process takes longer than it saves.
FEWEST_QUESTIONS = 30_000
# Each needs about 120 MB, and the one process that feeds them cannot keep more of them busy.
_MOST_WORKERS = 2
_CHUNK = 1024
_Part = tuple[Table, Marks]


class Workers(NamedTuple):
    pool: Executor
    size: int


@contextmanager
def workers_for(questions: int, rule: Rule) -> Iterator[Workers | None]:
    """They start at once, and so are ready by the time that the predictions have been read."""
    # A process that is itself a worker has no cores to spare, and may not be allowed children.
    if questions < FEWEST_QUESTIONS or rule.answers != ("text",) or multiprocessing.parent_process():
        yield None
        return
    from loky import ProcessPoolExecutor, cpu_count

    if (size := min(cpu_count() - 1, _MOST_WORKERS)) < 1:
        yield None
        return
    # Ctrl-C reaches them too, and is the main process's to handle.
    pool = ProcessPoolExecutor(size, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        for _ in range(size):
            pool.submit(_start)
        yield Workers(pool, size)
    finally:
        pool.shutdown(kill_workers=True)


def add_in_parallel(answers: Answers, pairs: Sequence[Pair], workers: Workers, progress: Progress | None) -> None:
    """A chunk goes to a worker if one is nearly free, and is done here otherwise."""
    how, starts = (answers.rule, answers.settings, answers.with_causes), range(0, len(pairs), _CHUNK)
    sent: dict[int, Future[_Part]] = {}
    parts: dict[int, _Part] = {}
    for start in starts:
        if progress:
            progress(start / len(pairs))
        chunk, waiting = pairs[start : start + _CHUNK], sum(not future.done() for future in sent.values())
        if waiting < 3 * workers.size and start + 2 * _CHUNK < len(pairs):
            try:
                sent[start] = workers.pool.submit(_assess_packed, _packed(chunk), start, *how)
                continue
            except BrokenExecutor:
                pass
        parts[start] = _assess(chunk, start, *how)
    for start in starts:
        chunk = pairs[start : start + _CHUNK]
        if start in sent and sent[start].exception() is None:
            parts[start] = sent[start].result()
        # What a worker that was killed has left undone is done here.
        answers.include(chunk, *(parts.pop(start, None) or _assess(chunk, start, *how)))


def _start() -> None:
    gc.disable()


def _assess(pairs: Sequence[Pair], start: int, rule: Rule, settings: Settings, with_causes: bool) -> _Part:
    answers = Answers(rule, settings, False, with_causes, start)
    answers.add(pairs)
    return answers.cells, answers.marks


def _packed(pairs: Sequence[Pair]) -> bytes:
    """What the rules for text read, as plain tuples, which pickle three times as fast as the records."""
    rows = [
        (
            (question.id, question.text, list(map(tuple, question.golds)), question.passage, question.extras),
            found
            and (
                found.spans,
                found.stored,
                list(map(tuple, found.evidence.spans)),
                *found.evidence[2:],
                found.evidence.head,
            ),
        )
        for question, found in pairs
    ]
    return pickle.dumps(rows)


def _assess_packed(packed: bytes, start: int, rule: Rule, settings: Settings, with_causes: bool) -> _Part:
    nowhere = Place("")
    pairs: list[Pair] = []
    for (id, text, golds, passage, extras), answer in pickle.loads(packed):
        prediction = None
        if answer:
            spans, stored, model_spans, *details, head = answer
            evidence = Evidence(head, tuple(map(ModelSpan._make, model_spans)), *details)
            prediction = Prediction(spans, nowhere, stored=stored, evidence=evidence)
        pairs.append((Question(id, text, tuple(map(Gold._make, golds)), nowhere, passage, (), extras), prediction))
    return _assess(pairs, start, rule, settings, with_causes)
