"""The pages. The agents' routes have a URLconf of their own, `network.api.urls`, which no session can reach."""

from django.urls import include, path

from dashboard.views import errors

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("", include("dashboard.urls")),
]

handler429 = errors.too_many_attempts
