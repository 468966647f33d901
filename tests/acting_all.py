"""Importing this teaches the stand-in every workflow's prompts."""

import tests.acting
import tests.acting_desks
import tests.acting_feature  # noqa: F401
