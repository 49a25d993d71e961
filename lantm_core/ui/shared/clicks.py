"""Open a topic or a document from a click on plain HTML, which is far lighter than widgets."""

import streamlit as st

from lantm_core.ui.shared.navigation import open_document, open_topic

_SCRIPT = """
export default function ({ setTriggerValue }) {
  const open = (what) => {
    setTriggerValue("opened", what);
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  };
  const follow = (event) => {
    const marked = event.target.closest("[data-topic], [data-document]");
    if (marked) {
      event.preventDefault();
      return open({ ...marked.dataset });
    }
    const label = event.target.closest(".annotation[data-index]");
    const name = label?.closest(".js-plotly-plot").layout.annotations[label.dataset.index].name;
    if (name?.startsWith("topic-")) open({ topic: name.slice(6) });
  };
  document.addEventListener("click", follow, true);
  return () => document.removeEventListener("click", follow, true);
}
"""
_listener = st.components.v2.component("clicks", js=_SCRIPT)


def follow_clicks() -> None:
    """Make links of `data-topic="NUMBER"`, `data-document="ROW"` and `plots.topic_link` labels."""
    opened = _listener(key="clicks", on_opened_change=lambda: None).opened or {}
    if "document" in opened:
        open_document(int(opened["document"]))
    if "topic" in opened:
        open_topic(int(opened["topic"]))
