"""Jupyter notebooks in Python, as the scripts that `files/notebooks.py` makes of them."""

from nib_indexer.languages.python import LANGUAGES as _PYTHON

LANGUAGES = (_PYTHON[0].inside("notebook", (".ipynb",), f"{__name__}.layout:notebook"),)
