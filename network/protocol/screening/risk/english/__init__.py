"""The English phrases for each signal. All the phrases for one signal are in one file."""

from . import actions, control, secrets

WORDINGS = [control.WORDINGS, secrets.WORDINGS, actions.WORDINGS]
