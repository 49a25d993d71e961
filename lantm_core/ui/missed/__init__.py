"""The sections of the page Papers you missed."""
