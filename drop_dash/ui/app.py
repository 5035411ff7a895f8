"""What every page shares: navigation, the sidebar and the open runs."""

from pathlib import Path

import streamlit as st

from drop_dash.model.problems import InputError
from drop_dash.report import colours
from drop_dash.ui import elements
from drop_dash.ui.filter_bar import draw_filters
from drop_dash.ui.links import unmet_by_data
from drop_dash.ui.run_picker import pick_runs
from drop_dash.ui.session import COMMAND_LINE, progress_bar, session

_STYLE = (Path(__file__).parent / "page.css").read_text(encoding="utf-8") + colours.CSS_VARIABLES
# By file name, which is also the URL path.
_PAGES = {
    "overview": ("Overview", "dashboard"),
    "explore": ("Explore", "manage_search"),
    "compare": ("Compare", "compare_arrows"),
    "slices": ("Slices", "troubleshoot"),
    "checks": ("Checks", "fact_check"),
    "data": ("Open data", "folder_open"),
}


def show_app(root: Path) -> None:
    st.set_page_config("drop-dash", str(Path(__file__).parent / "icon.svg"), "wide", initial_sidebar_state=260)
    st.html(f"<style>{_STYLE}</style>")
    pages = {
        name: st.Page(root / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "overview")
        for name, (title, icon) in _PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    name = page.url_path or "overview"
    current = session()
    current.root = root
    linked = {} if current.runs else {key: st.query_params.get_all(key) for key in st.query_params}
    try:
        with progress_bar() as progress, st.sidebar, st.container(gap="xsmall"):
            COMMAND_LINE.open(progress)
            picked = pick_runs(current, 2 if name == "compare" else 1, progress)
            current.page_controls = st.container(gap="xsmall")
            if picked:
                current.filters = draw_filters(current.runs)
        wanted, current.next_page = current.next_page, None
        if wanted and wanted != name:
            st.switch_page(pages[wanted])
        with st.container(gap="xsmall"):
            for error in COMMAND_LINE.errors:
                elements.notice(error, "error")
            if picked and (unmet := unmet_by_data(linked)):
                elements.notice(
                    f"This link asks for what the open data does not have, which was ignored: {unmet}.", "warning"
                )
            for changed in dict.fromkeys(found for found in picked if found.has_changed):
                elements.notice(
                    f"The files of {changed.run.name} have changed or disappeared since they were opened. "
                    "These figures are of the files as they were; reload them on Open data.",
                    "warning",
                )
            if picked or name == "data":
                page.run()
            else:
                st.page_link(pages["data"], label="Open other files")
    except InputError as error:
        elements.notice(str(error), "error")
