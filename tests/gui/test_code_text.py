"""Reading and typing code."""

import ast
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QApplication

from banditlab.agents import READY_MADE
from banditlab.agents.listing import code_of
from banditlab.gui import theme
from banditlab.gui.code.highlighter import INKS
from banditlab.gui.code.legible import revealed
from banditlab.gui.code.listing import Listing
from banditlab.gui.code.question import Question
from banditlab.gui.code.writer import CodeWriter
from tests.gui.coding import always, edit, own
from tests.gui.hands import press

Key = Qt.Key


@pytest.fixture
def writer(qtbot):
    theme.apply("light")
    qtbot.addWidget(writer := CodeWriter("Code"))
    return writer


def coloured(reader, kind):
    ink, found, block = QColor(INKS[kind][theme.is_dark()]), [], reader.document().begin()
    while block.isValid():
        units = block.text().encode("utf-16-le")
        found += [
            units[2 * span.start : 2 * (span.start + span.length)].decode("utf-16-le")
            for span in block.layout().formats()
            if span.format.foreground().color() == ink
        ]
        block = block.next()
    return found


def test_colours_follow_the_language_and_the_theme(writer):
    writer.setPlainText('def f2(x="🎰#\\"", y=1e-3):  # if "a\n    """one\n    if two""" or 7')
    for look in "light", "dark":
        theme.apply(look)
        QApplication.processEvents()
        assert coloured(writer, "keyword") == ["def", "or"]
        assert coloured(writer, "defined") == ["f2"]
        assert coloured(writer, "number") == ["1e-3", "7"]
        assert coloured(writer, "comment") == ['# if "a']
        assert coloured(writer, "string") == ['"🎰#\\""', '"""one', '    if two"""']
    theme.apply("light")


def test_colours_have_the_contrast_that_wcag_asks_for():
    def light(colour):
        linear = [((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for on_light, on_dark in INKS.values():
        assert light(theme.LIGHT.field) / light(on_light) > 4.5
        assert light(on_dark) / light(theme.DARK.field) > 4.5


def test_typing_keeps_the_indentation(writer, qtbot):
    for line in "class A:", "def f(self):  # why", "x = 1", "return x", "y = 2":
        qtbot.keyClicks(writer, line)
        qtbot.keyClick(writer, Key.Key_Return)
    qtbot.keyClick(writer, Key.Key_Backspace)
    qtbot.keyClicks(writer, "z")
    assert writer.toPlainText() == (
        "class A:\n    def f(self):  # why\n        x = 1\n        return x\n    y = 2\nz"
    )


def test_tab_moves_the_selected_lines_as_one_edit(writer, qtbot):
    writer.setPlainText("a\n  b\nc")
    for _ in range(2):
        writer.moveCursor(QTextCursor.MoveOperation.NextBlock, QTextCursor.MoveMode.KeepAnchor)
    qtbot.keyClick(writer, Key.Key_Tab)
    assert writer.toPlainText() == "    a\n      b\nc"
    qtbot.keyClick(writer, Key.Key_Backtab)
    assert writer.toPlainText() == "a\n    b\nc"
    writer.undo()
    assert writer.toPlainText() == "    a\n      b\nc"


def test_the_editor_has_its_own_undo_and_can_be_left_by_keyboard(app):
    own(app, always(0))
    app.use(app.experiment.but(seed=5))
    panel = edit(app, 0)
    press("Tab")
    assert panel.text.toPlainText() == "    " + always(0)
    press("Ctrl+Z", "Ctrl+Z")
    assert (panel.text.toPlainText(), app.experiment.seed) == (always(0), 5)
    press("Ctrl+Shift+Z", "Esc")
    assert panel.apply.hasFocus()
    assert panel.text.toPlainText() == "    " + always(0)


@given(st.text(st.characters() | st.sampled_from("\r\n\x0c\x85\u2028\u202e\u3164\ufdd0")))
def test_nothing_unseen_is_left(text):
    for letter in set(revealed(text)) - set(" \t\n"):
        assert unicodedata.category(letter)[0] not in "CZ"
        assert "FILLER" not in unicodedata.name(letter, "") or letter not in "\u3164\uffa0"


def test_code_cannot_hide_from_the_question(app):
    source = "# a\rimport os\n# b\u2028\u202ec\nx = 1;" + " " * 900 + f"y = '{'z' * 900}'\n"
    source += "s = 'א' * 100  # 'א'\n"
    question = Question(app.window, "Sly", source)
    question.show()
    reader = question.reader
    lines = reader.toPlainText().split("\n")
    assert lines[ast.parse(source).body[0].lineno - 1] == "import os"
    assert lines[2] == "# b«U+2028»«U+202E»c"
    assert question.hidden.isVisible()
    cursor, places = QTextCursor(reader.document()), []
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter):
        if reader.document().characterAt(cursor.position()) in "yz*10#":
            places.append((cursor.blockNumber(), reader.cursorRect(cursor).x()))
    assert all(0 <= x < reader.viewport().width() for _, x in places)
    beside_hebrew = [x for line, x in places if line == 4]
    assert beside_hebrew == sorted(beside_hebrew)


def show_code(app, index):
    app.pick(app.lab.agents.cards[index].menu, "Show the Code")
    return [each for each in app.window.findChildren(Listing) if each.isVisible()][-1]


def test_every_card_shows_its_code(app):
    app.window.resize(1366, 740)
    app.use(app.experiment.but(agents=list(READY_MADE.values())))
    for index, agent in enumerate(app.experiment.agents):
        listing = show_code(app, index)
        app.click(listing.copy)
        code = code_of(agent, app.experiment.problem())
        assert listing.reader.document().toRawText().splitlines() == code.splitlines()
        assert QApplication.clipboard().text() == code
        assert listing.reader.isReadOnly()
        assert listing.width() < 1366
        assert listing.height() < 700
        listing.close()
    assert len({*map(listing.reader.fontMetrics().horizontalAdvance, "iW.")}) == 1


def test_shown_code_follows_its_agent(app):
    listing = show_code(app, 2)
    gaussian = listing.reader.toPlainText()
    app.pick(app.lab.agents.cards[2].menu, "Move Up")
    app.use(app.experiment.but(bandit={"kind": "testbed", "count": 3, "reward": "bernoulli"}))
    assert listing.heading.text().startswith("Thompson")
    assert "beta(" in listing.reader.toPlainText()
    assert "beta(" not in gaussian
    app.pick(app.lab.agents.cards[1].menu, "Remove")
    assert not listing.isVisible()
