from django.db.models import F

from memory import index_cache
from memory.models import Memory
from search import index_cache as search_cache
from search.models import SearchIndex
from tests.support.cast import LOCAL
from tests.support.states import KAYAK


def test_what_another_process_has_deleted_leaves_this_one_with_no_request(ada, stranger, work):
    people, caches = (ada, stranger), (index_cache._cache, search_cache._cache)
    for person in people:
        person.ok("PATCH", "settings/", {"search_past_chats": True})
        person.add(KAYAK)
        person.turn("Where can I moor it?")
        work()
        person.ok("POST", "history/search/", {"query": "moor", "model": LOCAL})
    Memory.objects.filter(pk=ada.person.pk).update(removals=F("removals") + 1)
    SearchIndex.objects.filter(person=ada.person).update(shelvings=F("shelvings") + 1)
    for cache in caches:
        cache._sweep()
        assert [cache.get(each.person.pk) is not None for each in people] == [False, True]
