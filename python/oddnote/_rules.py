"""The registry of rules."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    import pandas as pd


def rules(*names: str) -> pd.DataFrame:
    """The rules that findings come under, or those of the given kinds or names, indexed by `kind/cause`.

    >>> import oddnote
    >>> oddnote.rules("damage").loc["damage/dropouts", "summary"]
    'The sound cuts out'
    """
    import pandas as pd

    return pd.DataFrame(json.loads(_core.rules(list(names) or ["all"]))).set_index("rule")
