from tests.support.cast import Caller


def test_recents_come_in_pages_latest_first(ada):
    made = [ada.chat() for _ in range(5)]
    listed, path = [], "chats/?page_size=2"
    while path:
        page = ada.ok("GET", path)
        listed += [chat["id"] for chat in page["results"]]
        path = page["next"] and page["next"].partition("/api/v1/")[2]
    assert listed == made[::-1]


def test_a_chat_token_reaches_only_the_chats_started_under_its_name(ada):
    app = Caller(ada.person, "Small app", scope="chat")
    own, others = app.chat(), [ada.chat() for _ in range(3)]
    assert [chat["id"] for chat in app.ok("GET", "chats/?page_size=1")["results"]] == [own]
    for method, ending in (("GET", ""), ("DELETE", ""), ("GET", "memory/")):
        assert app.refused(method, f"chats/{others[0]}/{ending}") == "not_found"
    assert Caller(ada.person, "Small app", scope="chat").turn("Hello", own)["withheld"] is None
