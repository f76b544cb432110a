from playwright.sync_api import expect

from accounts.models import Plan
from tests.support.looks import assert_usable

MESSAGES = [
    {"role": "user", "content": "Which paddle suits a sea kayak? <img src=x onerror=alert(1)>"},
    {"role": "assistant", "content": "A narrow blade catches less wind."},
]


def test_a_person_switches_search_on_watches_it_index_and_finds_a_message(ada, browse, work):
    chat = ada.ok("POST", "chats/", {"title": "Paddles", "project": ada.project(), "messages": MESSAGES})
    page = browse(ada, "/chats/search/")
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    assert_usable(page)
    page.get_by_role("button", name="Switch on search").click()
    expect(page.get_by_text("Indexing: 0 of 2 messages")).to_be_visible()
    page.get_by_role("searchbox").fill("kayak")
    expect(page.get_by_text("Nothing was found.")).to_be_visible()
    assert_usable(page)
    work()
    expect(page.get_by_text("2 messages can be searched.")).to_be_visible()
    first = page.get_by_role("listitem").first
    expect(first).to_contain_text(MESSAGES[0]["content"])
    link = f"/chats/{chat['id']}/#message-{chat['messages'][0]['id']}"
    expect(first.get_by_role("link", name="Paddles")).to_have_attribute("href", link)
    assert_usable(page)
    for query, answer in (("???", "only symbols"), ("kayak " * 400, "2,000 characters at most")):
        page.get_by_role("searchbox").fill(query)
        expect(page.get_by_text(answer)).to_be_visible()
    assert not any("kayak" in url for url in urls)


def test_a_plan_without_search_shows_its_upgrade_message(ada, browse):
    Plan.objects.update(includes_past_chats=False, upgrade_message="Ask Kim for the Plus plan.")
    page = browse(ada, "/chats/search/")
    expect(page.get_by_text("Ask Kim for the Plus plan.")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_count(0)
    assert_usable(page)
