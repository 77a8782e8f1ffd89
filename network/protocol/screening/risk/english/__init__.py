"""How each signal is worded in English."""

from . import control, requests

WORDINGS = control.WORDINGS | requests.WORDINGS
