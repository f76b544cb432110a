"""Fields, parsers, pagination and errors for Django REST framework."""
