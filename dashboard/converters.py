"""The URL converter for another agent's handle, which ends in a host if it is on a linked server."""

from django.urls.converters import StringConverter


class HandleConverter(StringConverter):
    regex = r"[-a-zA-Z0-9_]+(?:@[-a-zA-Z0-9_.]+(?::[0-9]+)?)?"
