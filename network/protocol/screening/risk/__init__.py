"""Scoring the risk of prompt injection: that a text tries to take over the agent that reads it.

Phrases (english/, translations.py), patterns (shapes.py) and a classifier (../classifier.py) raise signals
(signals.py), and assessment.py adds them up.
"""

from .assessment import Risk, assess_risk
from .signals import CAUTION_THRESHOLD, RISK_THRESHOLD, SIGNALS, Signal

__all__ = ["CAUTION_THRESHOLD", "RISK_THRESHOLD", "SIGNALS", "Risk", "Signal", "assess_risk"]
