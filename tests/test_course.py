"""The lessons as scripts, notebooks and pages. The figures in their text were worked by hand."""

import os
import re
import subprocess
import sys
from fractions import Fraction as F
from types import SimpleNamespace

import jupytext
import nbformat
import pytest
from matplotlib.backend_bases import MouseEvent

import impprob as ip
from docs import course_pages
from docs.course_pages import LESSONS
from impprob import P, decision, exercises

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Run a lesson once, in an empty folder, and give its page and its variables."""
    pages, empty, done = tmp_path_factory.mktemp("pages"), tmp_path_factory.mktemp("empty"), {}

    def build(number):
        lesson = LESSONS[number - 1]
        if number not in done:
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(empty)
                variables = course_pages.write_page(lesson, pages)
            done[number] = SimpleNamespace(**variables, page=pages / f"{lesson.stem}.md")
        assert not list(empty.iterdir())
        return done[number]

    return build


def test_there_are_ten_lessons():
    assert [int(lesson.name[:2]) for lesson in LESSONS] == list(range(1, 11))


@each_lesson
def test_a_lesson_runs_and_renders(lesson, built):
    page = built(int(lesson.name[:2])).page
    text = page.read_text("utf-8")
    assert all(part in text for part in ("?**", "```text\n", "## Exercises", "Answers"))
    pictures = re.findall(r"^!\[.*\]\((.*)\)$", text, re.M)
    assert pictures
    assert all((page.parent / name).read_bytes().startswith(b"\x89PNG") for name in pictures)
    assert set(re.findall(r"impprob exercise ([a-z-]+)", text)) <= set(exercises.topics())


@each_lesson
def test_a_lesson_opens_as_a_notebook(lesson):
    notebook = jupytext.read(lesson)
    assert notebook.metadata.jupytext.text_representation["format_name"] == "percent"
    nbformat.validate(nbformat.reads(jupytext.writes(notebook, "ipynb"), 4))
    assert {cell.cell_type for cell in notebook.cells} == {"markdown", "code"}
    assert jupytext.writes(notebook, "py:percent") == lesson.read_text("utf-8")


def test_the_lesson_with_sliders_runs_as_a_script_and_writes_no_file(tmp_path):
    environment = os.environ | {"MPLBACKEND": "agg"}
    printed = subprocess.check_output([sys.executable, LESSONS[3]], cwd=tmp_path, env=environment)
    assert b"strict dilation" in printed
    assert not list(tmp_path.iterdir())


def test_a_cell_gives_its_text_and_pictures_in_order():
    source = "from matplotlib import pyplot as p\nprint(1); p.plot([0]); p.show(); print(2)"
    course_pages.pyplot.switch_backend("agg")
    before, picture, after = course_pages.run_cell(source, "cell", {})
    assert (before, picture[1:4], after) == ("1\n", b"PNG", "2\n")


def test_moving_a_slider_changes_the_picture(built):
    it = built(4)

    def click(slider, value):
        x, y = slider.ax.transData.transform((value, 0.5))
        for name in ("button_press_event", "button_release_event"):
            it.figure.canvas.callbacks.process(name, MouseEvent(name, it.figure.canvas, x, y, 1))
        spans = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in it.bars.patches]
        return it.bars.get_title(), [(round(100 * a), round(100 * b)) for a, b in spans]

    # Given heads, the second coin is heads just when they agree.
    assert click(it.doubt, 31) == ("dilation", [(50, 50), (20, 80), (20, 80)])
    assert click(it.centre, 90) == ("no dilation", [(50, 50), (60, 100), (0, 40)])
    it.doubt.set_val(0)
    assert click(it.centre, 50) == ("no dilation", [(50, 50)] * 3)


def answers(it):
    return " ".join(it.page.read_text("utf-8").partition("Answers")[2].split())


def test_the_answers_on_betting_and_natural_extension(built):
    it = built(1)
    assert f"1. {ip.Assessment(it.horses, it.ann.judgements[:2]).upper('Comet')}." in answers(it)
    assert f"2. {it.bob.upper([0, 2, 4])}," in answers(it)
    it = built(2)
    assert it.beliefs.explain(it.points).stakes == (0, F(5, 3), F(4, 3))
    assert "From {} to {}.".format(*it.beliefs.bounds({"win", "draw"})) in answers(it)
    apart, joined = it.beliefs.lower("draw") + it.beliefs.lower("loss"), 1 - it.beliefs.upper("win")
    assert f"sum is {apart}, and the lower probability {joined}." in answers(it)


def test_the_answers_on_models_and_updating(built):
    it = built(3)
    assert "From {} to {}:".format(*it.doubted.bounds([1, 2, 3])) in answers(it)
    days = next(n for n in range(99) if ip.ImpreciseDirichlet([0, 1], [0, n]).upper(0) <= F(1, 20))
    assert f"2. {days}," in answers(it)
    it = built(4)
    models = {centre: it.two_coins(F(centre, 100), F(1, 10)) for centre in (40, 41, 59, 60)}
    assert [x for x, model in models.items() if ip.dilates(model, it.second, "first")] == [41, 59]
    story = it.story
    fair = [*story.model.credal_set().facets(), P(story.partition[0], given=story.event) == 0.5]
    hope = ip.CredalSet(story.model.frame, fair).bounds(story.event, given=story.partition[0])
    assert hope == (F(1, 3), F(1, 3))


def test_the_answers_on_independence_and_decisions(built):
    it = built(5)
    runs = [it.joints[kind].lower(it.first | it.second) for kind in ("unknown", "strong")]
    assert "{} and {}.".format(*runs) in answers(it)
    pump = ip.Pmf(it.pump.frame, [0.7, 0.3])
    both = [ip.product(x, first=pump, second=pump).bounds(it.first & it.second) for x in it.kinds]
    assert both == [(F(2, 5), F(7, 10)), *[(F(49, 100), F(49, 100))] * 3]
    it = built(6)
    for criterion, least in ((decision.e_admissible, 5), (decision.maximal, 3)):
        assert "books" in criterion(it.weather, it.stalls | {"books": [least] * 2})
        assert "books" not in criterion(it.weather, it.stalls | {"books": [least - 0.01] * 2})
    forecast = ip.CredalSet(it.weather.frame, P("rain").between(0.6, 0.7))
    assert decision.maximal(forecast, it.stalls) == {"umbrellas"}


def test_the_answers_on_evidence_and_possibility(built):
    it = built(7)
    assert f"to {ip.combine([it.saw_a_man] * 2).belief({'Peter', 'John'})}." in answers(it)
    third = ip.belief.simple(it.suspects, "Mary", 0.5)
    conflict, john = ip.belief.conflict(it.both, third), ip.combine(it.both, third).belief("John")
    assert f"conflict is {conflict}, and the belief falls to {john}." in answers(it)
    it = built(8)
    assert "From {} to {}.".format(*it.days.bounds({1, 2, 3})) in answers(it)
    contour = ip.outer_consonant(ip.Pmf([1, 2, 3], [0.5, 0.3, 0.2]))
    assert "({}, {}, {}).".format(*contour) in answers(it)


def test_the_answers_on_tests_and_inference(built):
    it = built(9)
    least = ip.threeway.e_value(it.posterior, "road")
    assert f"1. {least}," in answers(it)
    assert str(ip.threeway.gfbst(it.posterior, least)({"road", "town"})) == "reject"
    it = built(10)
    assert f"1. {it.contour.upper(0.5)}:" in answers(it)
    assert f"is {ip.threeway.from_contour(it.contour, 0.05)(it.theta.between(0, 0.5))}." in answers(
        it
    )
    assert f"About {it.Conjunction(1).blinding_sd(0.001):.1f}." in answers(it)
