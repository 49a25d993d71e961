"""Train: choose the model's settings, and watch it learn."""

import streamlit as st

from lantm_core.jobs.tasks.training import TrainTask
from lantm_core.run import split_options
from lantm_core.ui.data.files import left_out_notice
from lantm_core.ui.shared import jobs
from lantm_core.ui.shared.widgets import page_header
from lantm_core.ui.train import sections

page_header("Train", "Find the topics. The defaults suit most collections, and every run is kept.")
draft = sections.require_draft()
with st.container():
    left_out_notice()
settings_column, run_column = st.columns([5, 6], gap="large")

with settings_column:
    options = sections.model_options(draft)
    job = jobs.latest(TrainTask, draft=draft.id)
    busy = job is not None and job.active
    if st.button("Train", type="primary", icon=":material/play_arrow:", disabled=busy, width=160):
        _, settings = split_options(draft.text_options | options)
        jobs.start(TrainTask(draft=draft.id, settings=settings))
        st.rerun()
    sections.show_device(options["device"])

with run_column:
    if not jobs.watch(TrainTask, draft=draft.id):
        sections.show_result(job)
