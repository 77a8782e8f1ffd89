"""Scoring the risk of prompt injection: that a text tries to take over the agent that reads it.

Phrases (english/, translations.py) and patterns (shapes.py) raise signals (signals.py); assessment.py adds them up.
"""

from .assessment import Risk, assess_risk
from .signals import RISK_THRESHOLD, SIGNALS, Signal

__all__ = ["RISK_THRESHOLD", "SIGNALS", "Risk", "Signal", "assess_risk"]
