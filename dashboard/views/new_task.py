"""The page on which an owner adds a task to a project."""

import secrets

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.forms import ListField, TextField, WriteForm
from dashboard.request import form_page, posted, project_actor_of, respond
from dashboard.views.projects import frame_of
from network.actions.projects import writing
from network.digests import digest
from network.protocol.errors import NotFound
from network.protocol.projects.requests import NewTask
from network.protocol.requests import validated
from network.queries.projects import rosters, tasks
from network.queries.projects.reading import ProjectReader, VisibleTask

TASKS_OFFERED = 100


class NewTaskForm(WriteForm):
    subject = TextField(required=False, widget=forms.TextInput({"dir": "auto"}))
    description = TextField(required=False, widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    after = ListField()

    def request(self) -> NewTask:
        typed = {name: self.cleaned_data[name] for name in ("subject", "description")}
        key = digest(self.cleaned_data["key"], *typed.values(), *self.cleaned_data["after"])
        return validated(NewTask, {**typed, "blockedBy": self.cleaned_data["after"], "idempotency_key": key})


@form_page
def page(request: HttpRequest, handle: str, project_id: str) -> HttpResponse:
    acting = project_actor_of(request, handle)
    roster = rosters.roster(rosters.project(acting.agent, project_id))
    if acting.agent not in roster.members:
        raise NotFound
    form = NewTaskForm(posted(request), initial={"key": secrets.token_hex(16)})
    if form.is_valid():
        with form.catching_refusals():
            named, confirmed = form.cleaned_data["readers"], form.cleaned_data["confirmed"]
            writing.create_task(acting, project_id, form.request(), named, confirmed)
            return redirect("board", handle, project_id)
    reader = ProjectReader(roster, acting.agent, is_person=True)
    context = {"form": form, "readers": roster.readers_of(acting.agent), "earlier": open_tasks(reader)}
    return respond(request, "projects/new_task.html", frame_of(reader) | context, form)


def open_tasks(reader: ProjectReader) -> list[VisibleTask]:
    """Return the newest open tasks, from which a person picks what another comes after."""
    return reader.tasks(tasks.of(reader.roster.project).filter(tasks.IS_OPEN).order_by("-number")[:TASKS_OFFERED])[::-1]
