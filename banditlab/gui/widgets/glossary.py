"""The list of what a formula can use. It stays open beside the typing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from banditlab.agents.formula.vocabulary import EXAMPLES, GLOSSARY
from banditlab.gui.widgets import basics

TITLE = "What a formula can use"


class Glossary(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(3)
        examples = {formula: rule for rule, formula in EXAMPLES.items()}
        for heading, entries in ({"Examples": examples} | GLOSSARY).items():
            grid.addWidget(basics.label(heading, "muted"), grid.rowCount(), 0)
            for row, (names, meaning) in enumerate(entries.items(), grid.rowCount() - 1):
                words = basics.label(names, "heading")
                words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                grid.addWidget(words, row, 1)
                grid.addWidget(basics.label(meaning), row, 2)
            grid.setRowMinimumHeight(grid.rowCount(), 8)
        grid.setColumnStretch(2, 1)
        table = basics.column(grid, basics.STRETCH)
        area = basics.scrolling(table)
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.setAccessibleName(TITLE)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        foot = basics.row(basics.label("Any other name becomes a parameter, with a slider."), close)
        self.setLayout(basics.column(area, foot, margin=16))
        tall = table.sizeHint().height() + foot.sizeHint().height() + 44
        room = self.screen().availableSize().height() * 9 // 10
        self.resize(self.sizeHint().width(), min(tall, room))


def show_glossary(window: QWidget) -> None:
    glossary = window.findChild(Glossary) or Glossary(window)
    glossary.show()
    glossary.activateWindow()
