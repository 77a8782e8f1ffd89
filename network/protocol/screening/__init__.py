from .inert import make_inert, visible

__all__ = ["make_inert", "visible"]
