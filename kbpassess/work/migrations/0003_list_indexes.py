from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("work", "0002_team")]

    operations = [
        migrations.AddIndex("task", models.Index(fields=["evaluation", "kind", "id"], name="tasks_in_order")),
        migrations.AddIndex("action", models.Index(fields=["evaluation", "id"], name="actions_in_order")),
        migrations.AddIndex("action", models.Index(fields=["evaluation", "kind"], name="actions_of_a_kind")),
        migrations.AddIndex("action", models.Index(fields=["user", "evaluation", "id"], name="actions_of_a_person")),
    ]
