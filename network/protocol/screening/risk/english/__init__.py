"""How each signal is worded in English."""

from . import actions, control, jailbreaks, secrets, themes

WORDINGS = [control.WORDINGS, jailbreaks.WORDINGS, secrets.WORDINGS, actions.WORDINGS, themes.WORDINGS]
