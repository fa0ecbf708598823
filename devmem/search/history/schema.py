"""The tables of the history index."""

from devmem.search import database

VERSION = 4
PENDING, DONE, MERGE_PENDING = range(3)
ABRIDGED = "/abridged"
"""Beside its paths, the label of a commit whose changed lines are not all indexed."""
SCHEMA = f"""{database.POSTINGS}{database.FACTS}
-- Commits, numbered from oldest to newest, and builds, whose `build_of` is their commit's number.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, state INTEGER DEFAULT {PENDING},
    is_merge INTEGER DEFAULT 0, merge TEXT DEFAULT '', build_of INTEGER,
    date TEXT DEFAULT '', author TEXT DEFAULT '', kind TEXT DEFAULT '',
    subject TEXT DEFAULT '', body TEXT DEFAULT '', paths TEXT DEFAULT '');
CREATE INDEX unfinished ON documents (number) WHERE state != {DONE};
CREATE INDEX kinds ON documents (kind, number) WHERE kind != '';
CREATE INDEX builds ON documents (build_of) WHERE build_of IS NOT NULL;
-- A byte for each document: whether it is an ancestor of that commit.
CREATE TABLE ancestries (head TEXT UNIQUE, members BLOB)
"""
