from typing import Any

from django.conf import settings
from django.db import migrations, models

INVITED = {True: "Invited an owner", False: "Invited a person"}
LOST_ACCESS = ["Took away the owner's role", "Suspended an account"]


def end_sessions_of_suspended_people(apps: Any, editor: Any) -> None:
    people = apps.get_model("accounts", "Person").objects.using(editor.connection.alias)
    people.filter(is_active=False).update(suspension_count=1)


def find_makers_of_invitations(apps: Any, editor: Any) -> None:
    """An invitation stays only if the log names its maker, and they have been an active owner ever since."""
    people, invitations, log = (
        apps.get_model("accounts", name).objects.using(editor.connection.alias)
        for name in ("Person", "Invitation", "AuditEntry")
    )
    owners = people.filter(is_owner=True)
    if owners.exists():
        invitations.filter(email="").delete()  # the first owner's link
    for invitation in list(invitations.exclude(email="")):
        # A new invitation replaces the earlier one for its address, so the latest entry is this one's.
        entry = log.filter(subject=invitation.email, action__in=INVITED.values()).order_by("at", "pk").last()
        maker = None
        if entry and entry.action == INVITED[invitation.as_owner]:
            maker = owners.filter(email=entry.owner, is_active=True).first()
        if maker and not log.filter(subject=maker.email, action__in=LOST_ACCESS, at__gte=entry.at).exists():
            invitation.made_by = maker
            invitation.save(update_fields=["made_by"])
        else:
            invitation.delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_keys_and_clients")]

    operations = [
        migrations.AddField("person", "suspension_count", models.PositiveIntegerField(default=0, editable=False)),
        migrations.AddField(
            "invitation",
            "made_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"),
        ),
        migrations.RunPython(end_sessions_of_suspended_people, migrations.RunPython.noop),
        migrations.RunPython(find_makers_of_invitations, migrations.RunPython.noop),
    ]
