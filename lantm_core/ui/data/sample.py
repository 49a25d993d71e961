"""One click from nothing to the topics of the sample corpus."""

import streamlit as st

from lantm_core.jobs.tasks.training import SampleTask
from lantm_core.ui.shared import jobs, navigation


def sample_button() -> None:
    job = jobs.latest(SampleTask)
    if job and not job.active and st.session_state.pop("wants_sample", False) and job.project:
        jobs.follow_new_projects()
        navigation.go("topics")
    if jobs.watch(SampleTask):
        st.session_state["wants_sample"] = True
    elif st.button("Try the sample", icon=":material/auto_awesome:", key="sample"):
        jobs.start(SampleTask())
        st.session_state["wants_sample"] = True
        st.rerun()
