from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from accounts import people, tokens
from core.exceptions import Refusal
from ops import startup
from ops.management.base import OperationsCommand


class Command(OperationsCommand):
    help = "Makes an account and prints the link that sets its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--owner", action="store_true", help="make the person an owner of the installation")
        parser.add_argument("--token", action="store_true", help="print a full API token as the last line")

    def handle(self, *args: Any, email: str, owner: bool, token: bool, **options: Any) -> None:
        startup.prepare_data()
        try:
            person = people.create(email, is_owner=owner)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(f"Made an account for {person.email}. This link sets its password, and works once:")
        self.stdout.write(people.password_link(person))
        if token:
            self.stdout.write("Its API token, shown only now:")
            self.stdout.write(tokens.issue(person, "Command line"))
