def test_recents_come_in_pages_latest_first(ada):
    made = [ada.chat() for _ in range(5)]
    listed, path = [], "chats/?page_size=2"
    while path:
        page = ada.ok("GET", path)
        listed += [chat["id"] for chat in page["results"]]
        path = page["next"] and page["next"].partition("/api/v1/")[2]
    assert listed == made[::-1]
