"""The app that holds the management commands and sets Celery up."""

from importlib import import_module

from django.apps import AppConfig


class ChaperoneConfig(AppConfig):
    name = "chaperone"

    def ready(self) -> None:
        import_module("chaperone.celery")  # so that tasks sent by any process reach the configured broker
