"""The files of cdd, lrs, evidencelib and Stan."""

import json
from fractions import Fraction as F

import pytest
from hypothesis import given, settings

import impprob as ip
from impprob import P, io, testing

TRIANGLE = """triangle
* in the plane z = 1
H-representation
linearity 1 4
begin
 4 4 real
 0 1 0 0
 0 0 1 0
 1 -2 -3.0
   0
 -1 0 0 1
end
incidence
* 0.1 s
"""


def test_inequalities_and_vertices():
    shape = io.loads(TRIANGLE, "ine")
    assert (shape.rows[2], shape.linearity) == ((1, -2, -3, 0), (3,))
    corners = io.loads(io.dumps(shape, "ext"), "ext")
    assert set(corners.rows) == {(1, 0, 0, 1), (1, F(1, 2), 0, 1), (1, 0, F(1, 3), 1)}
    assert io.loads(io.dumps(corners, "ine"), "ine").converted() == corners
    assert io.loads(io.dumps(shape, "ine"), "ine") == shape


def test_rays_lines_and_the_stars_of_lrs():
    half = io.Polyhedron("H", [[-1, 1, 0]]).converted()
    assert (half.rows, half.linearity) == (((0, 0, 1), (0, 1, 0), (1, 1, 0)), (0,))
    text = "V-representation\nbegin\n***** 3 rational\n1 1 0\n1 1/4 3/4\nend"
    assert io.loads(text, "ext", outcomes=["a", "b"]).bounds("a") == (F(1, 4), 1)
    with pytest.raises(ip.InputError, match="announces 3 rows"):
        io.loads(text.replace("*****", "3"), "ext")
    with pytest.raises(ip.LimitError, match=r"line 4.*exponent"):
        io.loads(text.replace("1 1 0", "1 1e999999999 0"), "ext")


@pytest.mark.parametrize("form", ["ine", "ext"])
@settings(max_examples=30)
@given(testing.credal_sets() | testing.mass_functions() | testing.pmfs() | testing.pboxes())
def test_models_through_cdd(form, model):
    again = io.loads(io.dumps(model, form), form)
    assert (again.frame, again.vertices()) == (model.frame, model.vertices())


@settings(max_examples=30)
@given(testing.assessments())
def test_statements_through_cdd(said):
    def meaning(statement):
        forms = [(j, j.price().subject.linear_form(said.frame)[0]) for j in statement.judgements]
        return [
            (j.is_bound, j.relation == "==", [j.price().sign * (x - j.price().amount) for x in xs])
            for j, vector in forms
            for xs in [vector.fractions()]
        ]

    assert meaning(io.loads(io.dumps(said, "ine"), "ine")) == meaning(said)


def test_cdd_refuses_to_lose_something():
    with pytest.raises(ip.NotRepresentableError, match="condition"):
        io.dumps(ip.Assessment([*"abc"], [P("a", given={"a", "b"}) >= 0.5]), "ine")
    with pytest.raises(ip.NotRepresentableError, match="not coherent"):
        io.dumps(ip.Assessment([*"ab"], [P("a") >= 0.5, P("b") <= 0.9]), "ext")
    with pytest.raises(ip.InputError, match="empty set"):
        io.dumps(ip.MassFunction([*"ab"], {(): 0.5, "a": 0.5}), "ext")


def test_evidencelib():
    expected = ip.MassFunction([*"xy"], {"x": "1/3", ("x", "y"): "2/3"})
    assert io.loads(json.dumps({"x": 1 / 3, "(x ∨ y)": 2 / 3})) == expected  # noqa: RUF001
    assert io.loads(f"Proposition,Mass\nx,{1 / 3}\n\nx|y,{1 / 3}\ny|x,{1 / 3}", "csv") == expected
    frame = {"atoms": ["x", "y"], "model": "dsmt", "regions": [1, 2, 3]}
    saved = {"schema": "evidencelib.mass.v2", "frame": frame, "masses": {"x&y": 0.4, "x|y&x": 0.6}}
    both, only = ("x", "y"), ("x",)
    assert dict(io.loads(json.dumps(saved)).items()) == {
        frozenset([both]): F(2, 5),
        frozenset([only, both]): F(3, 5),
    }
    for change, message in (({"lost_mass": 0.1}, "lost_mass"), ({"schema": "v3"}, "schema")):
        with pytest.raises(ip.InputError, match=message):
            io.loads(json.dumps(saved | change))
    with pytest.raises(ip.InputError, match="export its JSON"):
        io.loads("proposition,mass\nx&y,1", "csv")
    with pytest.raises(ip.NotRepresentableError, match="cannot keep the mass"):
        io.dumps(ip.MassFunction([*"xy"], {"x": 1, "y": 3**50}, normalize=True), "evidencelib-json")


@pytest.mark.parametrize("form", ["evidencelib-json", "evidencelib-csv"])
@settings(max_examples=30)
@given(testing.mass_functions(open_world=True))
def test_masses_through_evidencelib(form, masses):
    again = io.loads(io.dumps(masses, form), form)
    assert (again.frame, again) == (masses.frame, masses)


def test_stan_draws(tmp_path):
    (tmp_path / "fit.csv").write_text(
        "# method = sample (Default)\n#   num_warmup = 3\n#   save_warmup = true\n#   thin = 2\n"
        "lp__,divergent__,mu,b.1\n-9,0,50,50\n-8,0,40,40\n# Adaptation terminated\n# 1,2,3,4,5\n"
        "-1,0,0.25,1e-05\n-1,1,0.25,1.234\n# \n#  Elapsed Time: 0.1 seconds (Warm-up)\n"
    )
    draws = io.load(tmp_path / "fit.csv")
    assert {x: list(one) for x, one in draws.items()} == {"mu": [0.25] * 2, "b.1": [1e-5, 1.234]}
    assert list(io.read_data(tmp_path / "fit.csv", ["divergent__"])["divergent__"]) == [0, 1]
