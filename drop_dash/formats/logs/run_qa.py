"""The output folder of transformers' run_qa. Its predictions are {id: answer}; the other files are set aside."""

import re
from collections.abc import Sequence

from drop_dash.files.sheet import Sheet
from drop_dash.formats.reading import Context, Reader
from drop_dash.model.problems import listed

_PREDICTIONS = re.compile(r"(.*/)((eval|predict|test)_)?predictions\.json")
_SIDE_FILE = re.compile(
    r"(checkpoint-\d+|runs)/.*|(merges|vocab)\.txt"
    r"|(\w*(nbest_predictions|null_odds|_results|config)|trainer_state|tokenizer|vocab|special_tokens_map|added_tokens)"
    r"\.json"
)


def _claim(sheets: Sequence[Sheet], context: Context) -> list[list[Sheet]]:
    folders = {match[1]: sheet for sheet in sheets if (match := _PREDICTIONS.fullmatch(sheet.name))}
    groups = []
    for folder, predictions in folders.items():
        names = {sheet.name.removeprefix(folder): sheet for sheet in sheets if sheet.name.startswith(folder)}
        if side := [name for name in names if _SIDE_FILE.fullmatch(name)]:
            predictions.log.note(f"Left out, as they are run_qa's other files and no predictions: {listed(side, 6)}.")
            groups.append([names[name] for name in side])
    return groups


RUN_QA_SIDE_FILES = Reader(_claim, lambda sheets, context: [])
