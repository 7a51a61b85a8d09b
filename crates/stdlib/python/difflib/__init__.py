"""Differences between sequences, and between texts line by line."""

from ._html import HtmlDiff
from ._lines import (
    IS_CHARACTER_JUNK,
    IS_LINE_JUNK,
    Differ,
    context_diff,
    diff_bytes,
    ndiff,
    restore,
    unified_diff,
)
from ._matcher import Match, SequenceMatcher, get_close_matches

__all__ = [
    "IS_CHARACTER_JUNK",
    "IS_LINE_JUNK",
    "Differ",
    "HtmlDiff",
    "Match",
    "SequenceMatcher",
    "context_diff",
    "diff_bytes",
    "get_close_matches",
    "ndiff",
    "restore",
    "unified_diff",
]
