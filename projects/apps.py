from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "projects"

    def ready(self) -> None:
        from accounts import holdings
        from projects import queries
        from projects.models import Project

        holdings.register("projects", [Project], queries.export)
