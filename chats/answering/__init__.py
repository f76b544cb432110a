"""The built-in chat's answers: a turn, the call to a connected model, and the tools that it may use."""
