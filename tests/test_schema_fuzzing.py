"""Schemathesis makes fitting and unfitting requests for every call in the OpenAPI schema. None may get a 5xx."""

from contextlib import suppress

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from tests.support.client import Client

EXAMPLES = 15


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_call_answers_with_a_server_error(mode, owner, live, connect, request):
    request.getfixturevalue("settings").RATE_LIMIT = 0
    models = connect()
    schema = schemathesis.openapi.from_dict(Client().get("/api/v1/schema/").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    connection = {"name": "Second", "base_url": models.url}
    makers = {
        "notes": lambda: owner.add("My kayak is called Juniper")["id"],
        "chats": owner.chat,
        "projects": owner.project,
        "org": lambda: owner.ok("POST", "org/connections/", connection)["id"],
    }
    faults, successes = [], set()

    for operation in operations:
        owner.ok("PATCH", "org/", {"memory_enabled": True, "note_limit": 10_000})
        owner.ok("PATCH", "settings/", {"use_memory": True, "search_past_chats": True})
        for each in owner.ok("GET", "org/connections/")["results"][1:]:
            owner.ok("DELETE", f"org/connections/{each['id']}/")
        real_id = makers[operation.path.split("/")[3]]() if "{id}" in operation.path else None

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.just(real_id))
        def call(case, real_id):
            if real_id:
                case.path_parameters = {"id": real_id}
            if isinstance(case.body, dict) and "base_url" in case.body:
                case.body["base_url"] = models.url  # the server would call whatever address was made up
            answer = case.call(base_url=live, headers={"Authorization": f"Bearer {owner.token}"}, timeout=120)
            if answer.status_code >= 500:
                faults.append((case.operation.label, case.query, case.body))
            elif answer.status_code < 300:
                successes.add(case.operation.label)

        with suppress(Unsatisfiable):  # a call with nothing to get wrong
            call()

    assert faults == []
    assert mode is GenerationMode.NEGATIVE or len(successes) > len(operations) * 0.7
