"""Importing this teaches the stand-in every workflow's prompts."""

import tests.acting  # noqa: F401
import tests.acting_desks  # noqa: F401
import tests.acting_feature  # noqa: F401
