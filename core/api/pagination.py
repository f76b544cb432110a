from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

Item = TypeVar("Item")
MAX_PAGE = 1000


class PageRequestSerializer(serializers.Serializer):
    page_size = serializers.IntegerField(min_value=1, default=50, help_text=f"At most {MAX_PAGE} are given.")
    cursor = serializers.IntegerField(
        min_value=-(2**57), max_value=2**57, required=False, help_text="Follow `next` rather than set this."
    )


def page_of(item: type[serializers.Serializer], **more: serializers.Field) -> Any:
    name = item.__name__.removesuffix("Serializer") + "Page"
    return inline_serializer(name, {"results": item(many=True), "next": serializers.URLField(allow_null=True), **more})


def wanted(request: Request) -> tuple[int, int | None]:
    """Return the page size and the cursor, which is the key that the page starts after."""
    values = PageRequestSerializer().run_validation(request.query_params)
    return min(values["page_size"], MAX_PAGE), values.get("cursor")


def cut(request: Request, keyed: Iterable[tuple[int, Item]]) -> tuple[list[Item], str | None]:
    """Return one page of items, whose keys must ascend, and the URL of the next page."""
    size, cursor = wanted(request)
    page = list(islice(((key, item) for key, item in keyed if cursor is None or key > cursor), size + 1))
    following = replace_query_param(request.build_absolute_uri(), "cursor", page[-2][0]) if page[size:] else None
    return [item for _, item in page[:size]], following
