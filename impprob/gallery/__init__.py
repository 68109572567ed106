"""Named examples."""

from impprob.gallery.problem_files import problem_names, problem_text

__all__ = ["problem_names", "problem_text"]
