"""A database as SQL."""

import _sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def statements(connection: Any, pattern: str) -> Any:
    """Yields the statements for the objects whose names match a pattern."""

    def rows(sql: str, *parameters: Any) -> Any:
        return _sqlite3.Cursor(connection).execute(sql, parameters)

    def inserts(table: str) -> Any:
        name = _quoted(table, '"')
        columns = [_quoted(row[1], '"') for row in rows(f"PRAGMA table_info({name})")]
        values = " || ',' || ".join(f"quote({it})" for it in columns)
        return (f"INSERT INTO {name} VALUES({text});" for (text,) in rows(f"SELECT {values} FROM {name}"))

    query = "SELECT name, type, sql FROM sqlite_master WHERE sql NOT NULL AND name LIKE ?"
    objects = rows(query, pattern).fetchall()
    tables = sorted((name, sql) for name, kind, sql in objects if kind == "table")
    if rows("PRAGMA foreign_key_check").fetchone():
        yield "PRAGMA foreign_keys=OFF;"
    yield "BEGIN TRANSACTION;"
    edits_schema = False
    for name, sql in tables:
        if name == "sqlite_stat1":
            yield 'ANALYZE "sqlite_master";'
        elif name.startswith("sqlite_"):
            continue
        elif sql.startswith("CREATE VIRTUAL TABLE"):
            # Making it by its own statement would also make the tables behind it, which are dumped too.
            if not edits_schema:
                yield "PRAGMA writable_schema=ON;"
            edits_schema, literal = True, _quoted(name, "'")
            fields = f"'table',{literal},{literal},0," + _quoted(sql, "'")
            yield f"INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES({fields});"
        else:
            yield f"{sql};"
        yield from inserts(name)
    yield from (f"{sql};" for _, kind, sql in objects if kind != "table")
    if edits_schema:
        yield "PRAGMA writable_schema=OFF;"
    if "sqlite_sequence" in dict(tables):
        yield 'DELETE FROM "sqlite_sequence";'
        yield from inserts("sqlite_sequence")
    yield "COMMIT;"
