"""Code from a file runs only once it has been shown and allowed."""

import html
import json
from contextlib import suppress

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import banditlab
from banditlab.agents.python import consent
from banditlab.agents.python.consent import is_allowed
from banditlab.core import folders
from banditlab.engine.stops import sources
from banditlab.experiment.errors import InputError
from tests.gui.coding import (
    ALLOW,
    REFUSE,
    always,
    answering,
    append,
    button,
    edit,
    laid_out,
    open_file,
    own,
    regrets,
    retype,
    with_code,
)

SWEEP = {"sweeps": [{"targets": [{"setting": "agents[0].c"}], "values": [1, 2]}]}


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def sent(trace):
    """Code that leaves a trace when it runs."""
    return always(0, f"open({str(trace)!r}, 'w').close()")


@pytest.fixture
def opened(app, tmp_path, sent):
    open_file(app, tmp_path, with_code("ucb", sent, study=SWEEP))
    return app.lab.agents.cards[1].code


def test_opening_and_looking_around_run_nothing(app, opened, sent, trace):
    def look_around():
        for name in "why", "play", "study", "data", "lab":
            app.view(name)
        edit(app, 1)
        app.pick(app.lab.agents.cards[1].menu, "Remove")
        app.do("Undo")

    assert answering(look_around) == []
    assert app.lab.agents.cards[1].code.review.isVisibleTo(app.lab.agents.cards[1])
    assert not is_allowed(sent)
    assert not trace.exists()


def test_run_asks_once_and_enter_refuses(app, opened, sent, trace):
    def press_enter(question):
        assert any("no sandbox" in each.text() for each in question.findChildren(QLabel))
        QTest.keyClick(question.focusWidget(), Qt.Key.Key_Return)

    assert answering(app.finish, press_enter) == [sent]
    assert list(regrets(app.playback.results)) == [0]
    assert not trace.exists()
    assert "1 agent is not allowed" in app.window.status.text.text()
    assert answering(app.finish) == []
    answering(lambda: app.click(opened.review), ALLOW)
    assert regrets(app.settle())[1] == 10
    assert trace.exists()
    assert opened.isHidden()


def test_run_asks_again_when_nothing_else_can_run(app, tmp_path):
    open_file(app, tmp_path, with_code(always(0), always(1)))
    assert answering(app.finish, "Skip the Rest") == [always(0)]
    assert answering(app.finish, REFUSE, ALLOW) == [always(0), always(1)]
    assert regrets(app.playback.results) == {1: 0}


def test_a_study_asks_too(app, opened, sent):
    study = app.view("study")
    assert answering(lambda: app.click(study.go), ALLOW) == [sent]
    app.wait(lambda: not study.work.busy)
    assert study.results.finished
    assert not study.results.stopped


@pytest.mark.parametrize("name", ["why", "play"])
def test_a_view_that_needs_the_code_leads_to_the_question(app, tmp_path, sent, trace, name):
    open_file(app, tmp_path, with_code(sent, opens_in=name))
    view, banner = app.view(name), app.window.views.banner
    assert banner.isVisible()
    assert not trace.exists()
    assert answering(lambda: app.click(button(banner, "Review the code…")), ALLOW) == [sent]
    app.wait(lambda: not view.work.busy)
    assert banner.isHidden()
    assert view.moment if name == "why" else view.match


def test_recorded_rewards_are_played_by_whoever_is_allowed(app, tmp_path, sent):
    matrix = {"kind": "matrix", "names": ["A", "B"], "rewards": [1, 5, 2, 6, 3, 1]}
    open_file(app, tmp_path, with_code(sent, "ucb").but(bandit=matrix, steps=3))
    data = app.view("data")
    assert "not been allowed" in data.page.table.rows.cells(2)[1]
    answering(data.agents.cards[0].code.review.click, ALLOW)
    app.wait(lambda: not data.work.busy)
    assert data.page.table.rows.count == 3
    assert "not been allowed" not in data.page.table.rows.cells(2)[1]


def test_consent_outlasts_the_launch_but_is_in_no_document(open_app, tmp_path, monkeypatch):
    monkeypatch.setattr("banditlab.gui.code.permissions.MOST_REMEMBERED", 2)
    codes = [always(0, f"# {number}") for number in range(3)]
    open_file(app := open_app(), tmp_path, with_code(*codes))
    app.files.save_to(tmp_path / "before.json")
    answering(lambda: app.window.views.review_wanted.emit(), ALLOW, ALLOW, ALLOW)
    app.files.save_to(tmp_path / "after.json")
    assert (tmp_path / "before.json").read_bytes() == (tmp_path / "after.json").read_bytes()
    consent._lasting.clear()
    open_app()
    assert [*map(is_allowed, [*codes, codes[2] + " "])] == [False, True, True, False]


def test_a_store_that_cannot_be_used_only_means_asking_again(open_app):
    (folders.state() / "allowed-code.txt").mkdir(parents=True)
    own(open_app(), always(0))
    assert is_allowed(always(0))


def test_editing_does_not_make_code_ones_own(app, opened, sent, trace, tmp_path):
    panel = edit(app, 1)
    assert answering(lambda: app.click(panel.check), REFUSE) == [sent]
    append(panel, "#")
    assert answering(lambda: app.click(panel.apply), REFUSE) == [sent + "#"]
    append(panel, "#")
    assert answering(lambda: app.files.save_to(tmp_path / "a.json")) == []
    append(panel, "#")
    assert answering(app.finish, REFUSE) == [sent + "###"]
    assert not trace.exists()
    retype(panel, always(1))
    assert answering(lambda: app.click(panel.apply), ALLOW) == [always(1)]
    panel.text.undo()
    assert panel.text.toPlainText() == always(1)
    append(panel, "#")
    assert answering(lambda: app.click(panel.apply)) == []
    assert regrets(app.settle())[1] == 0
    assert not trace.exists()


def test_saved_results_need_no_consent(app, tmp_path):
    banditlab.save(banditlab.run(with_code("ucb", always(0)), trust=True), tmp_path / "a.json")
    assert answering(lambda: app.files.open_path(tmp_path / "a.json")) == []
    app.type(app.lab.agents.cards[0].forms[0].fields["c"].entry, "1")
    assert regrets(app.settle())[1] == 10
    assert not is_allowed(always(0))


@pytest.fixture
def marked(app, tmp_path):
    """A file with the results of code that is not allowed, in the Lab and in a study."""
    path = tmp_path / "homework.json"
    results = banditlab.run(with_code("ucb", always(0), study=SWEEP), trust=True)
    banditlab.save(results, path)
    app.files.open_path(path)
    return path


def test_run_reset_and_save_keep_results_that_cannot_be_computed_again(app, marked):
    before = json.loads(marked.read_text())["results"]
    answering(app.finish, REFUSE)
    assert regrets(app.playback.results)[1] == 10
    app.click(app.lab.transport.reset)
    assert regrets(app.playback.results) == {1: 10}
    app.click(app.lab.transport.step)
    assert app.settle().clock == 1
    assert answering(app.files.save) == []
    app.files.open_path(marked)
    assert regrets(app.playback.results)[1] == 10
    answering(app.finish, REFUSE)
    app.click(app.view("study").go)
    app.view("study")
    assert answering(app.files.save) == []
    assert json.loads(marked.read_text())["results"] == before


@pytest.mark.parametrize("change", [{"seed": 9}, {"study": None}])
def test_a_save_asks_before_dropping_them_and_undo_brings_them_back(app, marked, change):
    before = marked.read_bytes()
    app.use(app.experiment.but(**change))
    app.settle()
    app.click(app.lab.transport.reset)
    answering(app.finish, REFUSE)
    (asked,) = answering(app.files.save, "Cancel")
    assert "results of “Stubborn (lean = 0.5)”" in asked
    assert marked.read_bytes() == before
    app.do("Undo")
    assert regrets(app.settle())[1] == 10
    assert answering(app.files.save) == []


@pytest.fixture
def file(app, tmp_path, monkeypatch):
    monkeypatch.setattr(app.window.desk.following._timer, "start", lambda: None)
    app.files.open_lesson(with_code("ucb"))
    (tmp_path / "mine.py").write_text(always(0))
    return tmp_path / "mine.py"


def look(app, times=2):
    for _ in range(times):
        app.window.desk.following._timer.timeout.emit()


def test_a_file_that_is_refused_or_broken_adds_nothing(app, file):
    assert answering(lambda: app.files.open_path(file), REFUSE) == [always(0)]
    file.write_text(always("0 +"))
    app.files.open_path(file)
    assert "mine.py has a mistake. Line 7" in app.message()
    assert len(app.experiment.agents) == 1
    assert not is_allowed(always(0))


def test_a_followed_file_keeps_its_last_good_code(app, file):
    answering(lambda: app.files.open_path(file), ALLOW)
    notice = app.lab.agents.cards[1].code
    assert notice.file.text() == "Follows mine.py"
    assert edit(app, 1).text.isReadOnly()
    assert "mine.py" not in app.experiment.model_dump_json()
    file.write_text(always(1).removesuffix("\n"))  # half written, yet sound
    look(app, 1)
    file.write_text(always("1 +"))
    look(app)
    assert "Line 7" in notice.trouble.text()
    file.unlink()
    look(app)
    assert notice.trouble.text() == "mine.py is not there. The last good code is kept."
    assert regrets(app.finish())[1] == 10
    file.write_text(always(1))
    look(app)
    assert regrets(app.settle())[1] == 0
    assert notice.trouble.isHidden()


@pytest.mark.parametrize("ending", ["stop", "undo", "remove", "open", "untick"])
def test_later_saves_are_allowed_only_while_it_is_followed(app, file, ending):
    def allow(question):
        question.follow.setChecked(ending != "untick")
        question.allow.click()

    answering(lambda: app.files.open_path(file), allow)
    card, same = app.lab.agents.cards[1], app.experiment
    {
        "stop": card.code.unfollow.click,
        "undo": lambda: [app.do("Undo"), app.do("Redo")],
        "remove": lambda: app.pick(card.menu, "Remove"),
        "open": lambda: answering(lambda: app.files.open_lesson(same), "Discard"),
        "untick": lambda: None,
    }[ending]()
    before = app.experiment
    file.write_text(always(1))
    look(app)
    assert app.experiment is before
    assert not is_allowed(always(1))


def test_dropped_files_are_followed_through_saves_by_renaming(app, tmp_path):
    paths, data = [tmp_path / "a.py", tmp_path / "b.py"], QMimeData()
    for path in paths:
        path.write_text(always(0, f"# {path.name}"))
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    answering(lambda: app.wait(lambda: len(app.experiment.agents) == 5), ALLOW, ALLOW)
    (tmp_path / "new").write_text(always(1))
    (tmp_path / "new").replace(paths[1])
    app.wait(lambda: app.experiment.agents[4].source == always(1))
    assert app.experiment.agents[3].source == always(0, "# a.py")


def test_the_editor_loads_a_file_in_place_of_its_code(app, file, monkeypatch):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getOpenFileName", lambda *_: (str(file), ""))
    app.add_agent("Python")
    append(panel := laid_out(app), "# mine")
    answering(lambda: app.click(panel.load), ALLOW, "Keep Typing")
    assert panel.text.toPlainText().endswith("# mine")
    answering(lambda: app.click(panel.load), ALLOW, "Discard")
    assert app.experiment.agents[-1].source == panel.text.toPlainText() == always(0)
    assert len(app.experiment.agents) == 2


def test_a_figure_carries_code_only_if_asked_each_time(app, tmp_path):
    def export(tick):
        def answer():
            dialog = QApplication.activeModalWidget()
            seen.append((dialog.carry_code.isVisible(), dialog.carry_code.isChecked()))
            dialog.carry_code.setChecked(tick)
            seen.append("agents' code" in html.unescape(dialog.contents.text()))
            dialog.accept()

        seen = []
        app.finish()
        QTimer.singleShot(0, answer)
        app.do("Export Figure")
        return [*seen, b"Stubborn:" in path.read_bytes() or bool(code_in(path))]

    def code_in(path):
        with suppress(InputError):
            return sources(banditlab.load(path))

    path = tmp_path / "f.png"
    app.files.ask_where = lambda *_: path
    own(app, "ucb", always(0))
    assert export(tick=True) == [(True, False), True, True]
    assert export(tick=False) == [(True, False), False, False]
    app.click(app.lab.agents.cards[1].eye)
    assert export(tick=False) == [(False, False), False, False]


def test_why_says_at_the_top_that_code_is_not_allowed(app, tmp_path):
    open_file(app, tmp_path, with_code(always(0), "ucb"))
    why, banner = app.view("why"), app.window.views.banner
    app.wait(lambda: banner.isVisible() and banner.y() < why.y())
    why.go(agent=2)
    app.view("why")
    assert banner.isHidden()
