"""Moved. This goes once nothing imports it."""

from lantm_core.features.topics.documents import topic_mentions as topic_mentions
