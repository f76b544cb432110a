import pytest
from django.utils import timezone

from chats.models import Chat


@pytest.fixture
def later(work):
    """Lets every chat's wait run out, and the worker do what is then due."""

    def later():
        Chat.objects.exclude(learn_at=None).update(learn_at=timezone.now())
        work()

    return later
