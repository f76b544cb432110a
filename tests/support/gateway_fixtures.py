import re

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


@pytest.fixture
def shared(owner, ada, talk):
    """Connects an app as its owner would. Ada has one note."""
    ada.add("My oven shows Celsius")

    def shared(**fields):
        page = owner.signed_in().post("/console/apps/", {"name": "Office chat", "kind": "open-webui", **fields})
        return talk(re.search(r"rmbapp_[\w-]+", page.text)[0])

    return shared
