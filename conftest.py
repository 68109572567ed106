"""Property tests are seeded. HYPOTHESIS_PROFILE=deep runs many more, with fresh seeds."""

import os

from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "agg")  # or an example's window would block the tests

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100)
settings.register_profile("deep", deadline=None, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
