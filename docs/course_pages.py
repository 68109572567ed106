"""A Sphinx extension that runs each lesson of course/, and writes it as a page in lessons/."""

import contextlib
import io
import shutil
from pathlib import Path
from unittest import mock

import jupytext
from matplotlib import pyplot

LESSONS = sorted((Path(__file__).parents[1] / "course").glob("*.py"))


def run_cell(source, name, variables):
    """What a cell prints (text) and shows (PNG bytes), in order."""
    outputs, printed = [], io.StringIO()

    def collect():
        if text := printed.getvalue():
            outputs.append(text)
            printed.seek(0)
            printed.truncate()
        for number in pyplot.get_fignums():
            picture = io.BytesIO()
            pyplot.figure(number).savefig(picture, format="png", dpi=100)
            outputs.append(picture.getvalue())
        pyplot.close("all")

    with mock.patch.object(pyplot, "show", collect), contextlib.redirect_stdout(printed):
        exec(compile(source, name, "exec"), variables)
    collect()
    return outputs


def write_page(lesson, folder):
    """Write a lesson's page, pictures and downloads, and return its variables."""
    pyplot.switch_backend("agg")
    notebook, variables, parts = jupytext.read(lesson), {"__name__": "__main__"}, []
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "markdown":
            parts.append(cell.source)
            continue
        parts.append(f"```python\n{cell.source}\n```")
        for output in run_cell(cell.source, f"{lesson.name}, cell {number}", variables):
            if isinstance(output, str):
                parts.append(f"```text\n{output}```")
            else:
                picture = folder / f"{lesson.stem}_{len(parts)}.png"
                picture.write_bytes(output)
                parts.append(f"![The picture that the code above draws]({picture.name})")
    shutil.copy(lesson, folder)
    jupytext.write(notebook, folder / f"{lesson.stem}.ipynb")
    parts.append(
        f"Download this lesson as a {{download}}`script <{lesson.name}>` or as a"
        f" {{download}}`notebook <{lesson.stem}.ipynb>`."
    )
    (folder / f"{lesson.stem}.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return variables


def write_pages(app):
    folder = Path(app.srcdir) / "lessons"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for lesson in LESSONS:
        write_page(lesson, folder)


def setup(app):
    app.connect("builder-inited", write_pages)
    return {"parallel_read_safe": True}
