from importlib import import_module

from django.apps import AppConfig


class ChaperoneConfig(AppConfig):
    name = "chaperone"

    def ready(self) -> None:
        import_module("chaperone.celery")  # so that nudges from any process reach the configured broker
