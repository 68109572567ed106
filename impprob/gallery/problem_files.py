"""The problem files that come with the package."""

from importlib.resources import files

from impprob.core.errors import check_choice

_FOLDER = files("impprob.gallery") / "problems"


def problem_names() -> list[str]:
    """The names of the bundled problems."""
    names = (entry.name for entry in _FOLDER.iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def problem_text(name: str) -> str:
    """The TOML text of a bundled problem."""
    name = name.removesuffix(".toml")
    check_choice(name, problem_names(), "example")
    return (_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
