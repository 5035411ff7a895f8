"""The server's own parts: the routes behind the question list and the charts, and starting and stopping.

The list asks for rows and passages over plain HTTP, which takes milliseconds where a Streamlit rerun
takes a tenth of a second. A listing is reached only by its random token, which only its own tab knows.
"""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from drop_dash.files import scratch
from drop_dash.model.problems import InputError
from drop_dash.ui.listing import Listing, Order
from drop_dash.ui.static_files import STATIC_ROUTE

LISTINGS: WeakValueDictionary[str, Listing] = WeakValueDictionary()


def _answer(request: Request) -> Response:
    listing = LISTINGS.get(request.headers.get("x-listing", ""))
    if listing is None:
        return Response(status_code=410)
    try:
        body = _body(listing, request.query_params)
    except InputError as error:
        body = {"error": str(error)}
    return Response(as_json(body), media_type="application/json", headers={"Cache-Control": "no-store"})


def _body(listing: Listing, asked: Mapping[str, str]) -> object:
    if "question" not in asked:
        order = Order(asked.get("sort", ""), "descending" in asked, "grouped" in asked)
        return listing.page(order, _number(asked.get("page", "")) or 0, asked.get("around"))
    focus = _number(asked.get("focus", ""))
    if "export" in asked:
        return {"text": listing.export(asked["question"], focus, asked["export"])}
    return listing.question(asked["question"], focus)


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def as_json(body: object) -> bytes:
    # Named tuples are not native to orjson.
    return orjson.dumps(body, default=list, option=orjson.OPT_SERIALIZE_NUMPY)


def _plotly_script(request: Request) -> Response:
    from plotly.offline import get_plotlyjs

    return Response(get_plotlyjs(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


# Any prefix, so that they also work under server.baseUrlPath.
ROUTES = [
    Route("/{prefix:path}drop-dash-questions", _answer),
    Route("/{prefix:path}drop-dash-plotly.js", _plotly_script),
    STATIC_ROUTE,
]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    yield
    scratch.remove_all()
