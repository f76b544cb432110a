"""Uses an installed Remembrancer from outside the checkout. Its one argument is the full path of the command."""

import sys
import tempfile
from contextlib import chdir

from tests.support import server, tour
from tests.support.model_server import scripted

server.COMMAND = sys.argv[1]
with tempfile.TemporaryDirectory() as elsewhere, chdir(elsewhere), server.running() as site, scripted() as models:
    toured = tour.take(site, models, "Juniper")
    assert "--" in toured.visitor.get("/static/site.css").text
    assert any("beekeeper" in note["text"] for note in toured.api.ok("GET", "notes/")["results"])
print("The installed package serves its pages and styles, takes turns and learns.")
