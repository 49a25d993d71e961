"""Train: choose the model's settings, and watch it learn."""

import streamlit as st

from lantm_core.features.data.view.files import left_out_notice
from lantm_core.features.steering.view import first_fit
from lantm_core.features.train import view
from lantm_core.features.train.tasks import TrainTask
from lantm_core.training.run import split_options
from lantm_core.ui import jobs
from lantm_core.ui.widgets import page_header

page_header("Train", "Find the topics. The defaults suit most collections, and every run is kept.")
draft = view.require_draft()
with st.container():
    left_out_notice()
    first_fit.retraction_notice(draft)
    view.screening_notice(draft)
settings_column, run_column = st.columns([5, 6], gap="large")

with settings_column:
    options = view.model_options(draft)
    first_fit.train_changes(draft)
    job = jobs.latest(TrainTask, draft=draft.id)
    busy = job is not None and job.active
    if st.button("Train", type="primary", icon=":material/play_arrow:", disabled=busy, width=160):
        _, settings = split_options(draft.text_options | options)
        first_fit.start_training(draft, settings)
        st.rerun()
    view.show_device(options["device"])

with run_column:
    if not jobs.watch(TrainTask, draft=draft.id):
        view.show_result(job)
