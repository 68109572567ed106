"""Redraw the images of pictures.md. Each is named after the variable that holds its axes."""

import doctest
import io
import re
from pathlib import Path

import matplotlib
from PIL import Image

DOCS = Path(__file__).parent

if __name__ == "__main__":
    matplotlib.use("agg")
    page, names = (DOCS / "pictures.md").read_text("utf-8"), {}
    code = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page, re.M | re.S))
    exec(doctest.script_from_examples(code), names)
    for name in re.findall(r"\(images/(\w+)\.png\)", page):
        image = io.BytesIO()
        names[name].figure.savefig(
            image, dpi=110 if name == "football" else 80, bbox_inches="tight"
        )
        # A palette keeps the file small.
        small = Image.open(image).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        small.save(DOCS / "images" / f"{name}.png", optimize=True)
