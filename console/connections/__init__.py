"""The console's pages, API and actions for model connections."""
