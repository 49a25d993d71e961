"""A topic's words, each beside its weight in the whole collection."""

import plotly.graph_objects as go

from lantm_core.analysis.topics.relevance import DEFAULT_WEIGHT, relevant_words, word_marginal
from lantm_core.data.topics import Topics
from lantm_core.plots.palette import topic_colour
from lantm_core.plots.style import literal, styled
from lantm_core.run import Run


def word_bars(
    run: Run, topics: Topics, number: int, weight: float = DEFAULT_WEIGHT, count: int = 20
) -> go.Figure:
    """The `count` most relevant words at λ = `weight`. Bars are φ_kw and p(w)."""
    phi, marginal = topics.phi[[topics.column(number)]], word_marginal(run.fit)
    shown = relevant_words(phi, marginal, count, weight)[0]
    words = [literal(word) for word in run.dataset.words[shown]]
    bars = [
        go.Bar(
            x=values,
            y=words,
            name=name,
            width=width,
            marker_color=colour,
            orientation="h",
            hovertemplate=f"%{{x:.2%}} of words {name.lower()}<extra></extra>",
        )
        for name, values, width, colour in (
            ("In this topic", phi[0, shown], 0.74, topic_colour(number)),
            ("In the whole collection", marginal[shown], 0.26, "#5b6577"),
        )
    ]
    return styled(go.Figure(bars), height=70 + 24 * len(words)).update_layout(
        barmode="overlay",
        xaxis={"tickformat": ".1~%", "fixedrange": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "fixedrange": True},
        yaxis_tickfont_size=14,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
