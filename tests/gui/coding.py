"""Python agents, and a user who answers the window's questions about them."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

import banditlab
from banditlab.gui.code.question import Question
from tests.helpers import coins, experiment

ALLOW, REFUSE = "Allow This Code", "Don’t Allow"


def always(arm, first_line=""):
    """Line 7 is the one that chooses."""
    return (
        f"{first_line}\n"
        "class Stubborn:\n"
        "    def __init__(self, lean=0.5):\n"
        "        self.lean = lean\n"
        "\n"
        "    def choose(self, t):\n"
        f"        return {arm}\n"
        "\n"
        "    def learn(self, arm, reward):\n"
        "        pass\n"
    )


def with_code(*agents, **settings):
    """Arm 0 costs 0.5 a pull, so an agent that always pulls it has a regret of 10."""
    listed = [{"kind": "python", "source": a} if "\n" in a else a for a in agents]
    return experiment(coins(0.25, 0.75), *listed, **{"steps": 20, "runs": 3} | settings)


def open_file(app, folder, document):
    banditlab.save(document, folder / "sent.json")
    app.files.open_path(folder / "sent.json")


def regrets(results):
    return {agent.index: agent.scores("regret").mean() for agent in results.agents}


def answering(act, *answers):
    """The texts of the questions that an action asks. Those beyond the answers get Esc."""
    asked, timer, answers = [], QTimer(interval=5), list(answers)

    def answer():
        box = QApplication.activeModalWidget()
        if not (timer.isActive() and isinstance(box, QMessageBox | Question)):
            return
        asked.append(box.reader.toPlainText() if isinstance(box, Question) else box.text())
        if not answers:
            box.close()
        elif callable(wanted := answers.pop(0)):
            wanted(box)
        else:
            button(box, wanted).click()

    # A timer does not fire inside its own slot, and an answer may open another dialog.
    timer.timeout.connect(lambda: QTimer.singleShot(0, timer, answer))
    timer.start()
    act()
    timer.stop()
    return asked


def button(within, text):
    found = (b for b in within.findChildren(QPushButton) if b.isVisibleTo(within))
    return next(b for b in found if b.text().replace("&", "") == text)


def edit(app, index):
    app.pick(app.lab.agents.cards[index].menu, "Edit the Code")
    return laid_out(app)


def laid_out(app):
    panel = app.window.desk.editor.panel
    app.wait(lambda: panel.load.width())
    return panel


def retype(panel, text):
    panel.text.selectAll()
    panel.text.insertPlainText(text)


def append(panel, text):
    panel.text.moveCursor(QTextCursor.MoveOperation.End)
    panel.text.insertPlainText(text)


def own(app, *agents, **settings):
    """Open a document whose code the user has allowed before."""
    for source in (agent for agent in agents if "\n" in agent):
        app.window.desk.permissions.allow(source)
    app.files.open_lesson(with_code(*agents, **settings))
