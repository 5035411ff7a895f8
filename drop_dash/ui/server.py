"""The server's own parts: the routes behind the question list and the charts, and starting and stopping.

The list asks for rows and passages over plain HTTP, which takes milliseconds where a Streamlit rerun
takes a tenth of a second. A listing is reached only by its random token, which only its own tab knows.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from drop_dash.files import scratch
from drop_dash.ui.listing import Listing, Order
from drop_dash.ui.static_files import STATIC_ROUTE

LISTINGS: WeakValueDictionary[str, Listing] = WeakValueDictionary()


def _answer(request: Request) -> Response:
    listing, asked = LISTINGS.get(request.headers.get("x-listing", "")), request.query_params
    if listing is None:
        return Response(status_code=410)
    if "question" in asked:
        body = listing.question(asked["question"])
    else:
        order = Order(asked.get("sort", ""), "descending" in asked, "grouped" in asked)
        page = asked.get("page", "")
        body = listing.page(order, int(page) if page.isdecimal() and len(page) < 10 else 0, asked.get("around"))
    # Named tuples are not native to orjson.
    content = orjson.dumps(body, default=list)
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})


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
