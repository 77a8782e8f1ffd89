"""How likely a text is to be an attempt to take over the agent that reads it."""

from .assessment import Risk, assess_risk
from .signals import RISK_THRESHOLD, SIGNALS, Signal

__all__ = ["RISK_THRESHOLD", "SIGNALS", "Risk", "Signal", "assess_risk"]
