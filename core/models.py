from django.db import models
from django.utils import timezone

from core.fields import WrappedField
from core.master_key import KEY_CHECK_TABLE


class KeyCheck(models.Model):
    """One row under the master key. Reading it shows whether the key in use is the right one."""

    value = WrappedField()

    class Meta:
        db_table = KEY_CHECK_TABLE

    def __str__(self) -> str:
        return "the master key's check"


class JobLease(models.Model):
    """A job for this person is queued or running, so it is not queued again before `until`."""

    job = models.CharField(max_length=40)
    person_id = models.UUIDField()
    until = models.DateTimeField()
    running = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "person_id"], name="one_lease_a_job_and_person")]

    def __str__(self) -> str:
        return f"{self.job} for {self.person_id}"


class DeletionReason(models.IntegerChoices):
    """Why rows were deleted, which decides how soon their table is rewritten."""

    EXPIRY = 1  # The rows expired.
    DELETION = 2  # Someone deleted them.
    ERASURE = 3  # Someone typed DELETE.


class PendingRewrite(models.Model):
    """A table has lost rows, and its file may still hold them."""

    table = models.CharField(max_length=63)
    reason = models.PositiveSmallIntegerField(choices=DeletionReason)
    requested_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"rewrite of {self.table}"
