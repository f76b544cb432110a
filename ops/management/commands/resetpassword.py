from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management import CommandError

from accounts import people
from accounts.models import AuditEntry, Person
from ops import startup
from ops.management.base import OperationsCommand


class Command(OperationsCommand):
    help = "Prints a link with which a person sets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--remove-two-factor", action="store_true", help="for someone who has lost their codes too")

    def handle(self, *args: Any, email: str, remove_two_factor: bool, **options: Any) -> None:
        startup.prepare_data()
        person = Person.objects.filter(email=email.strip().lower()).first()
        if person is None:
            raise CommandError(f"There is no account for {email}.")
        action = "Made a password link on the server's command line"
        if remove_two_factor:
            Authenticator.objects.filter(user=person).delete()
            action += ", and removed two-factor sign-in"
        AuditEntry.objects.create(action=action, subject=person.email)
        self.stdout.write(f"Give this link to {person.email}. It works once, for three days:")
        self.stdout.write(people.password_link(person))
