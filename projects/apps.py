from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "projects"

    def ready(self) -> None:
        from accounts import export_registry
        from accounts.signals import project_names_requested
        from projects import queries
        from projects.models import Project

        export_registry.register("projects", [Project], queries.export)
        project_names_requested.connect(queries.names)
