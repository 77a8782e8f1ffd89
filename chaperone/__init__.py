"""The Django project: settings, URLs, the ASGI and Celery applications, the server and the operator's commands."""
