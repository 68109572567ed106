from fractions import Fraction as F

import impprob as ip
from impprob import io
from impprob.cli import main


def test_masses_through_every_format(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "0.csv").write_text("event;mass\na;1/3\na, b;2/3\n")
    for step in (
        "0.csv 1.xlsx --outcomes a,b,c",
        "1.xlsx 2.json",
        "2.json 3.json --to evidencelib-json",
        "3.json 4.csv --to evidencelib-csv",
        "4.csv 5.ine",
        "5.ine 6.ext",
        "6.ext 7.tsv --as masses",
    ):
        assert main(["convert", *step.split()]) == 0
    assert io.load("7.tsv") == ip.MassFunction([*"abc"], {"a": F(1, 3), ("a", "b"): F(2, 3)})
    assert capsys.readouterr().out.endswith("Wrote 7.tsv: MassFunction on {a, b, c}.\n")


def test_refusals(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("event,lower,upper\na,0.5,\nb,,0.9\n")
    (tmp_path / "old.json").write_text("old")
    for step, message in (
        ("t.csv old.json", "--force"),
        ("t.csv new.ext", "not coherent"),
        ("t.csv new.doc", "format 'doc'"),
        ("t.csv none/new.json", "cannot write"),
        ("none.csv new.json", "none.csv: cannot read"),
        ("t.csv new.csv --as pmf", "--as pmf"),
    ):
        assert main(["convert", *step.split()]) == 2
        assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.json", "t.csv"]
    assert main(["convert", "t.csv", "old.json", "--force", "--as", "credal-set"]) == 0
    assert io.load("old.json").bounds("b") == (0, F(1, 2))
