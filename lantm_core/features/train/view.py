"""The Train page, filling it from a project, and what a user must know of a project's fit."""

from typing import Any

import streamlit as st

from lantm_core import models
from lantm_core.core.history import History
from lantm_core.core.limits import limits
from lantm_core.core.prose import some
from lantm_core.core.settings import ModelSettings, TextSettings
from lantm_core.core.settings.typed import as_typed
from lantm_core.core.settings.vectors import (
    ENGLISH_VECTORS,
    MULTILINGUAL_VECTORS,
    NAMED_VECTORS,
    is_own,
)
from lantm_core.features.screening.stored import enter_in_history, open_review
from lantm_core.features.steering.changes import Screened
from lantm_core.features.steering.plan import as_parent
from lantm_core.features.steering.refitting import full_corpus
from lantm_core.features.steering.starting import standing_seeds
from lantm_core.features.train.tasks import LAST_PROJECT
from lantm_core.jobs.job import Job
from lantm_core.models.description import Model
from lantm_core.models.vectors.hub import downloaded_folder
from lantm_core.project.drafts import Draft, add_draft, current_draft
from lantm_core.project.project import Project
from lantm_core.training.encoder_advice import (
    encoding_seconds,
    reasons_for_encoder,
    suitable_encoder,
    would_split_by_language,
)
from lantm_core.training.fitting import suggested_topics
from lantm_core.training.topics.diagnostics import OPENING
from lantm_core.ui import jobs, navigation, session
from lantm_core.ui.forms import settings_fields
from lantm_core.ui.server import dispatcher, is_shared
from lantm_core.ui.state import kept, recall, remember
from lantm_core.ui.widgets import empty_state, literal, notice

_PURPOSES = {ENGLISH_VECTORS: "English", MULTILINGUAL_VECTORS: "other or mixed languages"}
_SOURCES = ("Text and links", "Text and the label column")
_READ = "cautions-read"


def require_draft() -> Draft:
    workspace = session.workspace()
    draft, project = current_draft(workspace), session.current_project()
    if draft is None:
        empty_state("Training needs documents. Add yours, or try the sample.", "data")
        if project and st.button("Train again on the open project's documents"):
            draft_from(project)
            st.rerun()
        st.stop()
    return draft


def model_options(draft: Draft) -> dict[str, Any]:
    corpus = draft.corpus
    with st.container(gap=None):
        literal(draft.name, "heading")
        screened = draft.history.latest(Screened)
        size = f"{len(corpus):,} documents · {len(corpus.links):,} links"
        literal(f"{size} · {len(screened.included):,} included" if screened else size, "caption")
    supervised = "label" in corpus.documents and _wants_outcome(draft)
    options: dict[str, Any] = {"topics": _topics_input(draft)}
    if supervised:
        from lantm_core.features.outcome.view import supervised_options

        model = _model_choice(draft, supervised)
        options |= supervised_options(model, draft)
    else:
        options["xi"] = _xi_slider(draft)
    options["meaning"] = _encoder_switch(draft)
    with st.expander("More settings"):
        names = ["seed", "device"]
        if not supervised:
            model = _model_choice(draft, supervised)
            names += [name for name in model.options if name not in options]
        options |= settings_fields(draft, model.defaults(), names, "train")
    own = {name: value for name, value in options.items() if name != "xi" or model.uses_links}
    return own | {"model": model.name}


def show_device(wanted: str) -> None:
    found = "cpu" if wanted == "cpu" else dispatcher().device
    if found is None:
        _await_device()
    elif wanted == "cuda" and found == "cpu":
        notice("This machine has no CUDA GPU. Under More settings, choose auto or cpu.", "warning")
    else:
        literal(f"Trains on {_device_name(found)}.", "caption")


def show_result(job: Job | None) -> None:
    """The latest training, once it has ended."""
    workspace = session.workspace()
    if job and job.state == "cancelled":
        notice("Training was cancelled. Earlier runs are unchanged.")
    if not (job and job.project and job.project in workspace):
        empty_state("Press Train. You can follow the progress here, or look at other pages.")
        return
    project = workspace.project(job.project)
    with st.container(border=True):
        literal(f"Found {project.record.settings.model.topics} topics", "heading")
        literal(project.summary, "caption")
        literal("Next, read each topic's papers and give it a name.")
        if st.button("See the topics", type="primary", icon=":material/arrow_forward:"):
            session.open_project(project.id)
            navigation.go("topics")
        if (details := st.expander("How the fit went", key="fit-details", on_change="rerun")).open:
            with details:
                fit = project.run.fit
                literal(f"Fitted in {fit.seconds:.1f} s on {_device_name(fit.device)}.", "caption")
                jobs.show_losses(fit.losses, "final-loss")
    for warning in project.record.warnings:
        notice(warning, "warning")


def _offered(supervised: bool) -> list[Model]:
    return [model for model in models.MODELS.values() if model.needs_labels == supervised]


def _model_choice(draft: Draft, supervised: bool) -> Model:
    labels = {model.name: model.label for model in _offered(supervised)}
    if len(labels) == 1:
        return models.named(*labels)
    options = kept(draft, _model_control(supervised))
    name = st.selectbox("Model", list(labels), format_func=labels.__getitem__, **options)
    return models.named(name)


def _wants_outcome(draft: Draft) -> bool:
    captions = [
        f"{models.DEFAULT.title}. Labels are used only to colour and to check the topics.",
        f"{_offered(supervised=True)[0].title}. The topics predict the label, "
        "for unlabelled rows too.",
    ]
    options = kept(draft, "train-from")
    return st.radio("Learn the topics from", _SOURCES, captions=captions, **options) == _SOURCES[1]


def _topics_input(draft: Draft) -> int:
    screened = draft.history.latest(Screened)
    size = len(screened.included if screened else draft.corpus)
    topics: int = st.number_input(
        "Number of topics (K)",
        min_value=2,
        max_value=limits().topics,
        value=min(suggested_topics(size), limits().topics),
        width=220,
        **kept(draft, "train-topics"),
    )
    literal("Fewer topics give broad themes, and more give narrow ones.", "caption")
    return topics


def _xi_slider(draft: Draft) -> float:
    usual = models.DEFAULT.weight_in(models.DEFAULT.defaults()) or 0.0
    with st.container(gap=None):
        xi: float = st.slider(
            "How much the links count (ξ)", 0.0, 1.0, usual, 0.05, **kept(draft, "train-xi")
        )
        st.html('<p class="lantm-ends"><span>Text only</span><span>Follow the links</span></p>')
    literal(
        "The higher it is, the more topics linked documents share."
        if len(draft.corpus.links)
        else "These documents have no links, so each is linked to those most like it.",
        "caption",
    )
    return xi


@st.fragment(run_every=1)
def _await_device() -> None:
    if dispatcher().device:
        st.rerun()
    literal("Looking for a GPU…", "caption")


def _device_name(device: str) -> str:
    return "the processor (CPU)" if device == "cpu" else f"the GPU: {device}"


def _encoder_switch(draft: Draft) -> str:
    """The setting `meaning`. A project that is trained again keeps the encoder that it had."""
    is_mixed = would_split_by_language(draft.corpus)
    earlier = recall(draft, "train-meaning", MULTILINGUAL_VECTORS if is_mixed else "none")
    with st.container(gap=None):
        is_on = st.toggle(
            ModelSettings.model_fields["meaning"].title or "",
            earlier != "none",
            help="A small language model reads each document on this machine. Texts that say the "
            "same in other words then count as alike, and you can search with a sentence.",
            **kept(draft, "train-by-meaning"),
        )
        if is_mixed:
            then = "With this on, papers on one subject can share a topic, whatever their language."
            otherwise = "With this off, the topics will be languages and not themes."
            notice(
                f"These documents are in several languages. {then if is_on else otherwise}",
                "info" if is_on else "warning",
            )
        if not is_on:
            if not is_mixed and (reasons := reasons_for_encoder(draft.corpus)):
                literal(f"Suggested, because {' and '.join(reasons)}.", "caption")
            return "none"
    if is_own(earlier) and not is_shared():
        literal(f"The earlier project's encoder is used again: {earlier}.", "caption")
        return str(earlier)
    encoder: str = earlier if earlier in NAMED_VECTORS else suitable_encoder(draft.corpus)
    literal(" ".join(_encoder_costs(draft, encoder)), "caption")
    return encoder


def _encoder_costs(draft: Draft, encoder: str) -> list[str]:
    name = f"{encoder.split('/')[1]}, a model for {_PURPOSES[encoder]}"
    seconds = encoding_seconds(draft.corpus, encoder)
    if not seconds:
        return [f"These documents have been read already, by {name}."]
    on_gpu = dispatcher().device not in (None, "cpu")
    where = " on the processor, and much less on this GPU" if on_gpu else ""
    return [
        f"Uses {name}."
        if downloaded_folder(encoder)
        else f"Downloads {name}, from Hugging Face: {NAMED_VECTORS[encoder]} MB, once.",
        f"Reading the documents takes about {jobs.duration(seconds)}{where}, once. "
        "They stay on this machine.",
    ]


def screening_notice(draft: Draft) -> None:
    """Training follows the screening once the user has asked for that, and says so until then."""
    if draft.history.latest(Screened):
        enter_in_history(draft)
    elif draft.is_screened and (included := len(open_review(draft).rows(True))):
        with st.container(horizontal=True, vertical_alignment="center"):
            literal(f"Screening has included {some(included, 'paper')}, but this trains on all.")
            if st.button("Take only the included papers", key="screening-apply"):
                enter_in_history(draft)
                st.rerun()


def draft_from(project: Project) -> None:
    """The project's documents, with its settings in the controls. Training carries it on."""
    model, text = project.run.settings.model, project.run.settings.text
    usual = TextSettings.checked(**model.text_defaults()).model_dump()
    own = {name: value for name, value in text.model_dump().items() if value != usual[name]}
    corpus, read_by = full_corpus(project), project.history.read_by
    draft = add_draft(session.workspace(), corpus, project.name, own, read_by=read_by)
    entries = tuple(
        entry
        for entry in project.history.entries
        if entry.kind == Screened.kind or not (entry.waits or entry.of_fit)
    )
    draft.revise_history(lambda _: History(entries=entries))
    added = standing_seeds(as_parent(project), project.history)
    model = model.changed(topics=max(model.topics - len(added), 2))
    supervised = project.run.model.needs_labels
    values = {f"train-{name}": as_typed(value) for name, value in model.model_dump().items()}
    values[_model_control(supervised)] = model.model
    draft.memory.update(values | {"train-from": _SOURCES[supervised], LAST_PROJECT: project.id})


def _model_control(supervised: bool) -> str:
    return "train-supervised-variant" if supervised else "train-variant"


def show_cautions(project: Project) -> None:
    """What a user must know before printing, on any page, until they say that they have read it."""
    if recall(project, _READ):
        return
    cautions = [text for text in project.record.warnings if text.startswith(OPENING)]
    if outdated := project.record.outdated:
        cautions.append(outdated)
    if not cautions:
        return
    for caution in cautions:
        notice(caution, "warning")
    with st.container(horizontal=True):
        again = outdated and st.button("Train again", type="primary", key="cautions-train")
        if st.button("Got it", key="cautions-read") or again:
            remember(project, _READ, True)
            if again:
                draft_from(project)
                navigation.go("train")
            st.rerun()
