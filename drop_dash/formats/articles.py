"""Articles that stay in their file: only the place of each is kept, and it is read when needed."""

from xxhash import xxh3_64_intdigest

from drop_dash.files.json_files import parse
from drop_dash.files.sheet import Row
from drop_dash.files.sources import Source
from drop_dash.model.problems import BadRow, InputError
from drop_dash.model.records import Passage


class ArticleFile:
    """Remembers the article last seen, so scoring it straight after reading costs no second read."""

    def __init__(self, source: Source, column: str) -> None:
        self.source, self.column = source, column
        self._last: tuple[int, str, bytes] | None = None

    def article(self, row: Row, text: str) -> Passage:
        utf8 = text.encode()
        digest = xxh3_64_intdigest(utf8)
        self._last = digest, text, utf8
        article = Article(self, row, digest)
        if not row.length:  # not from JSON lines, so there is no place to come back to
            article.kept = text
        return article

    def read(self, article: "Article") -> tuple[int, str, bytes]:
        last = self._last
        if last is None or last[0] != article.digest:
            text = self._from_disk(article) if article.kept is None else article.kept
            utf8 = text.encode()
            if xxh3_64_intdigest(utf8) != article.digest:
                raise self._changed()
            last = self._last = article.digest, text, utf8
        return last

    def _from_disk(self, article: "Article") -> str:
        try:
            with self.source.path.open("rb") as file:
                file.seek(article.offset)
                return str(parse(file.read(article.length))[self.column])
        except (OSError, BadRow, KeyError, TypeError):
            raise self._changed() from None

    def _changed(self) -> InputError:
        return InputError(
            f"{self.source.name} has changed or disappeared since it was opened, so the article cannot be "
            "read. Reload the run or open it again."
        )


class Article(Passage):
    __slots__ = ("file", "kept", "length", "offset")
    on_disk = True

    def __init__(self, file: ArticleFile, row: Row, digest: int) -> None:
        self.file, self.offset, self.length = file, row.offset, row.length
        self._digest, self.id = digest, f"{digest:016x}"[:12]
        self.kept: str | None = None

    @property
    def text(self) -> str:
        return self.file.read(self)[1]

    @property
    def utf8(self) -> bytes:
        return self.file.read(self)[2]
