import httpx2
import pytest

from tests.support.talking import Talker


@pytest.fixture
def upstream(connect):
    return connect(api_key="the-upstream-key")


@pytest.fixture
def talk(live, upstream):
    """Makes a chat app that holds a key."""
    with httpx2.Client(base_url=live, trust_env=False, timeout=30) as client:
        yield lambda key, **headers: Talker(client, upstream, key, headers)


@pytest.fixture
def app(talk, ada):
    return talk(ada.token)
