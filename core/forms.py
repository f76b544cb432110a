from typing import Any

from django import forms


class EditForm(forms.BaseForm):
    """A mixin for a form that edits a stored row. It saves only the fields that the person changed.

    The page carries each field's initial value in a hidden input, so a page that has been open for a while does not
    undo a change made elsewhere. A field that is posted without its hidden input is compared with the stored value.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            is_secret = isinstance(field.widget, forms.PasswordInput)
            field.show_hidden_initial = not is_secret and (
                not self.is_bound or self.add_initial_prefix(name) in self.data
            )

    @property
    def changed_values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}
