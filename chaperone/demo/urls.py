"""The demo's URLs: the usual pages, and a secret link that signs the visitor in."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from chaperone import urls
from chaperone.demo import linked_story, story
from chaperone.demo.settings import DEMO_ENTRANCE, DEMO_SIDE


@login_not_required
def enter(request: HttpRequest) -> HttpResponse:
    login(request, linked_story.welcome() if DEMO_SIDE else story.welcome())
    return redirect("home")


urlpatterns = [path(DEMO_ENTRANCE, enter), *urls.urlpatterns]
handler429 = urls.handler429
