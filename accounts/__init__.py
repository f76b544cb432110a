"""People, tokens, shared apps, plans and the settings of the installation."""
