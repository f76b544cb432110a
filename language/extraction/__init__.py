"""The built-in learner: finds lasting facts in what a person writes, with no language model.

Give `propose` and `own_words` the chat's earlier turns too: without them a line of role-play looks like a fact,
and a short answer to the assistant's question means nothing.
"""

from language.extraction.dates import with_real_dates
from language.extraction.proposals import Proposal, propose, propose_for_chat
from language.extraction.speech import own_words

__all__ = ["Proposal", "own_words", "propose", "propose_for_chat", "with_real_dates"]
