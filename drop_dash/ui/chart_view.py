"""Shows a Plotly figure.

st.plotly_chart builds every chart anew whenever its figure changes, in view or not, which made a filter
take a second. This component redraws in place, and only what is in view.
"""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import orjson
import streamlit as st

from drop_dash.report.charts import Figure

_SCRIPT = (Path(__file__).parent / "browser" / "chart.js").read_text(encoding="utf-8")
_PLOTLY_VERSION = version("plotly")


def draw(figure: Figure, name: str, on_click: Callable[[int], None] | None = None) -> None:
    """`on_click` gets the index of the bar or cell."""
    key = f"_chart {name.encode().hex() if '__' in name else name}"  # a component's key may not hold "__"

    def clicked() -> None:
        if on_click and (click := st.session_state[key].get("click")):
            on_click(click["index"])

    data = {
        "figure": orjson.dumps(figure, option=orjson.OPT_SERIALIZE_NUMPY).decode(),
        "height": figure["layout"]["height"],
        "isClickable": on_click is not None,
        "version": _PLOTLY_VERSION,
    }
    component = st.components.v2.component("chart", js=_SCRIPT, isolate_styles=False)
    component(data=data, key=key, on_click_change=clicked)
