from django.db import migrations

# Each model's table in the app that now has it. That app's first migration declares the model.
TABLES = {
    "Connection": "providers_connection",
    "Digest": "search_indexedmessage",
    "SearchIndex": "search_searchindex",
    "Deletion": "learning_deletednote",
    "Batch": "transfer_importbatch",
    "Move": "transfer_conversationimport",
    "Offer": "transfer_suggestednote",
    "ImportedChat": "transfer_importedchat",
}


class Migration(migrations.Migration):
    dependencies = [("chats", "0001_initial")]

    operations = [
        *(migrations.AlterModelTable(name, table) for name, table in TABLES.items()),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(name) for name in TABLES]),
    ]
