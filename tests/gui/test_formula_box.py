import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import banditlab
from banditlab.agents.formula.vocabulary import EXAMPLES, FUNCTIONS
from banditlab.gui.widgets.glossary import Glossary
from tests.gui.hands import press, write
from tests.helpers import TESTBED, agent, experiment


def show(app, score):
    app.use(experiment(TESTBED, agent("formula", score=score), runs=2, steps=10))
    QApplication.processEvents()
    return app.lab.agents.cards[0].forms[0].fields["score"]


def score(app):
    return app.experiment.agents[0].score


def sliders(app):
    return [key.removeprefix("values.") for key in app.lab.agents.cards[0].sliders.fields]


def test_slips_are_asked_about_in_turn_and_no_slider_comes_until_then(app):
    field = show(app, "Q")
    write(field.entry, "wnis/n + c*wnis")
    app.wait(field.query.isVisible)
    assert "did you mean wins?" in field.question.text()
    assert not app.lab.agents.cards[0].forms[0].error.isVisible()
    app.click(field.correct)
    assert field.entry.text() == "wins/n + c*wins"
    assert "did you mean N?" in field.question.text()
    assert (score(app), sliders(app)) == ("Q", [])
    app.click(field.keep)
    assert (score(app), sliders(app)) == ("wins/n + c*wins", ["n", "c"])
    app.type(field.entry, "Q + n")
    assert (score(app), field.query.isVisible()) == ("Q + n", False)


def test_the_question_can_be_answered_by_keys(app):
    field = show(app, "Q")
    app.type(field.entry, "since")
    press("Tab", "Tab", "Space")
    assert score(app) == "since()"
    assert field.entry.hasFocus()


def test_a_document_s_own_names_are_not_asked_about_but_another_s_are(app):
    field = show(app, "Q + n")
    app.type(field.entry, "Q")
    app.type(field.entry, "Q + 2*n")
    assert (score(app), field.query.isVisible()) == ("Q + 2*n", False)
    app.type(show(app, "N").entry, "n")
    assert (score(app), field.query.isVisible()) == ("N", True)


@pytest.mark.parametrize("keys", ["Esc", "Ctrl+Z"])
def test_taking_the_typing_back_drops_the_question(app, keys):
    field = show(app, "Q")
    field.entry.setFocus()
    QTest.keyClicks(field.entry, "+totl")
    press("Return")
    assert field.query.isVisible()
    press(keys)
    assert (field.entry.text(), field.query.isVisible()) == ("Q", False)


def test_a_mistake_replaces_the_question(app):
    field, error = show(app, "Q"), app.lab.agents.cards[0].forms[0].error
    app.type(field.entry, "q")
    app.type(field.entry, "q +")
    assert (error.isVisible(), field.query.isVisible()) == (True, False)
    app.type(field.entry, "q + 1")
    assert (error.isVisible(), field.query.isVisible()) == (False, True)


@pytest.mark.parametrize("longest", ["Q" + " + pending" * 39, "Q" + "*pending" * 49])
def test_the_box_shows_all_of_the_longest_formula_and_shrinks_again(app, longest):
    box = show(app, "Q").entry
    one_line, width = box.height(), box.width()
    show(app, longest)
    app.wait(lambda: box.height() > 5 * one_line)
    app.wait(lambda: box.document().size().height() <= box.viewport().height())
    assert box.document().size().width() <= box.viewport().width() <= width
    app.type(box, "N")
    app.wait(lambda: box.height() == one_line)


def test_the_panel_scrolls_to_keep_a_growing_box_and_its_question_in_sight(app):
    app.use(experiment(TESTBED, *["ucb"] * 12, runs=2, steps=10))
    app.add_agent("Formula")
    field = app.lab.agents.cards[-1].forms[0].fields["score"]
    app.wait(field.entry.hasFocus)
    app.type(field.entry, "pending + " * 30 + "wnis")
    app.wait(lambda: field.keep.visibleRegion().boundingRect() == field.keep.rect())
    assert field.entry.visibleRegion().boundingRect() == field.entry.rect()


def test_enter_tab_and_pasting_add_no_lines_and_too_much_is_not_cut_off(app):
    field = show(app, "Q")
    field.entry.setFocus()
    QApplication.clipboard().setText(" +\r\nN")
    field.entry.paste()
    press("Shift+Return")
    assert score(app) == "Q + N"
    press("+", "1", "Tab")
    assert score(app) == "Q + N+1"
    assert field.explain.hasFocus()
    app.type(field.entry, "Q" + "+1" * 200)
    assert "at most 400" in app.lab.agents.cards[0].forms[0].error.text()
    assert len(field.entry.text()) == 401


def test_saving_takes_the_typing_and_undo_is_then_the_document_s(app, tmp_path):
    banditlab.save(experiment(TESTBED, agent("formula", score="Q")), tmp_path / "mine.json")
    app.files.open_path(tmp_path / "mine.json")
    app.wait(lambda: app.experiment.agents[0].kind == "formula")
    QApplication.processEvents()
    box = app.lab.agents.cards[0].forms[0].fields["score"].entry
    write(box, "mean")
    press("Ctrl+S")
    assert banditlab.load(tmp_path / "mine.json").agents[0].score == "mean"
    press("Ctrl+Z")
    assert box.text() == score(app) == "Q"


def test_the_glossary_opens_once_lists_every_function_and_leaves_the_window_usable(app):
    field = show(app, "Q")
    app.click(field.explain)
    app.click(field.explain)
    (glossary,) = app.window.findChildren(Glossary)
    words = " ".join(label.text() for label in glossary.findChildren(QLabel)).replace("(", " ")
    assert {name for name, _ in FUNCTIONS} <= set(words.split())
    assert glossary.isVisible()
    assert not QApplication.activeModalWidget()


@pytest.mark.parametrize("typed", ["arm == prev_arm", "Q +"])
def test_run_says_when_the_typed_formula_is_not_the_one_that_runs(app, typed):
    app.type(show(app, "Q + 1").entry, typed)
    app.finish()
    assert "not applied, so this run uses “Q + 1”" in app.window.views.banner.message.text()


def test_the_glossary_s_examples_are_taken_as_they_are(app):
    field = show(app, "Q")
    for example in EXAMPLES.values():
        field.entry.retype(example)
        assert score(app) == example


def test_a_study_of_a_parameter_that_is_gone_says_so_and_takes_another(app):
    field = show(app, "Q + c*N + eps")
    sweep = {"targets": [{"setting": "agents[0].values.eps"}], "values": [1, 2]}
    app.use(app.experiment.but(study={"sweeps": [sweep]}))
    app.type(field.entry, "Q + c*N")
    study = app.view("study")
    app.click(study.go)
    assert "sweeps “Formula: eps”, which is gone" in study.panel.view.chart.message
    assert app.window.views.banner.isHidden()
    app.choose(study.sweeps[0].rows[0][1], "agents[0].values.c")
    assert app.view("study").results.finished
