from django.db import models


class Base(models.Model):
    checksum = models.CharField(max_length=128, unique=True, help_text="Of its files, so that none is indexed twice.")
    label = models.TextField()
    size = models.PositiveIntegerField(help_text="How many entries it has.")
    created_at = models.DateTimeField(auto_now_add=True)
