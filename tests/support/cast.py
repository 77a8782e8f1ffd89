"""Short cuts past the sign-up and claim pages, which are slow and have tests of their own."""

from allauth.account.models import EmailAddress
from django.test import Client

from network.actions.agents import claims, registration
from network.actors import OwnerActor
from network.models import User
from tests.support.owners import Owner


def signed_in(site):
    owner, browser = Owner(site), Client()
    user = User.objects.create_user(owner.email, owner.password)
    EmailAddress.objects.create(user=user, email=owner.email, primary=True)
    registration.record_owner_consent(OwnerActor(user))
    browser.force_login(user)
    owner.http.cookies.set("sessionid", browser.cookies["sessionid"].value, domain=owner.http.base_url.host)
    return owner


def staff_member(site, role):
    person = signed_in(site)
    User.objects.filter(email=person.email).update(staff=role)
    return person


def owned_by(owner, agent):
    claims.claim(OwnerActor(User.objects.get(email=owner.email)), agent.claim_url.rpartition("/")[2])
    return agent
