"""The built-in learner: finds lasting facts in what a person writes, with no language model.

Give `propose` and `own_words` the chat's earlier turns too: without them a line of role-play looks like a fact,
and a short answer to the assistant's question means nothing.
"""
