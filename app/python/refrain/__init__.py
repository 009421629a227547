"""Exact matrix profiles, motifs, anomalies and regimes of time series, on a GPU or the CPU.

found = refrain.analyze(values)
found.anomalies.to_dataframe()
"""

from . import _analyses, _core
from . import pyscamp as pyscamp
from . import stumpy as stumpy
from ._analyses import *
from ._core import DeviceError, InputError
from ._profile import Profile, profile
from ._results import Finding, Findings, Overview

__version__ = _core.version
__all__ = ["DeviceError", "Finding", "Findings", "InputError", "Overview", "Profile", "devices", "profile"]
__all__ += _analyses.__all__


def devices() -> dict[str, str]:
    """The names of the processors that can compute a profile, by their ids: any GPUs, and then "cpu"."""
    return dict(_core.devices())
