"""How each signal is worded in English."""

from . import control, errands, jailbreaks, requests, themes

WORDINGS = [control.WORDINGS, jailbreaks.WORDINGS, requests.WORDINGS, errands.WORDINGS, themes.WORDINGS]
