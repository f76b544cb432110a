from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("chats", "0004_assign_clients")]

    operations = [migrations.RemoveField("chat", "send_outside")]
