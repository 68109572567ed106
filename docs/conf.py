"""Sphinx settings."""

import impprob

project = "impprob"
release = impprob.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
html_theme = "furo"
default_role = "py:obj"
autodoc_default_options = {"members": True, "member-order": "bysource"}
myst_heading_anchors = 2
