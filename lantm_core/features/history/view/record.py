"""Moved. This goes once nothing imports it."""

from lantm_core.features.history.view import history_list as history_list
from lantm_core.features.history.view import local_time as local_time
