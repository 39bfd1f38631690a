"""Reading a log in one call, for the command line and the Python API."""

from pathlib import Path

from banditlab.core.spec import suggestion
from banditlab.experiment.errors import InputError
from banditlab.experiment.log import Log
from banditlab.files.documents import AnyPath, load
from banditlab.files.sheets.roles import ROLES
from banditlab.files.sheets.source import Layout, open_source


def _column(layout: Layout, role: str, name: str) -> int:
    headers, wanted = (
        [header.casefold() for header in layout.headers],
        " ".join(name.split()).casefold(),
    )
    if headers.count(wanted) > 1:
        raise InputError(f'{role}: more than one column is called "{name}". Give its number.')
    if wanted in headers:
        return headers.index(wanted)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= layout.width:
        return int(wanted) - 1
    raise InputError(f'{role}: there is no column "{name}". {suggestion(name, layout.headers)}')


def read_log(
    path: AnyPath,
    *,
    decimal: str | None = None,
    dates: str | None = None,
    sheet: str | None = None,
    **columns: str | None,
) -> tuple[Log, list[str]]:
    """The log in a table or a document, and remarks on everything that was guessed.

    Name a column for any of arm, reward, batch, context, propensity and order, or "" for none.
    """
    from banditlab.files.sheets import shapes  # imports pandas, which is slow

    if unknown := columns.keys() - set(ROLES):
        raise InputError(f"{min(unknown)}: is not a role. {suggestion(min(unknown), list(ROLES))}")
    if Path(path).suffix.lower() == ".json":
        if (log := load(path).data) is None:
            raise InputError(f"{path}: holds no log.")
        return log, []
    source = open_source(path, sheet)
    try:
        layout = Layout(source, named=[name for name in columns.values() if name])
        given = {role: _column(layout, role, name) for role, name in columns.items() if name}
        roles = {r: c for r, c in shapes.guess(layout, given).roles.items() if columns.get(r) != ""}
        content, remarks = shapes.read(layout, shapes.Choices("log", roles, decimal, dates))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    assert isinstance(content, Log)
    guesses = [
        f"The {role} is taken from {layout.title(column)}."
        for role, column in roles.items()
        if role not in given
    ]
    return content, [f'Of the sheets, "{source.sheet}" is read.'] * (
        len(source.sheets) > 1
    ) + guesses + remarks
