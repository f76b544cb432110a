from django import forms

from memory.forms import PlacedForm


class FirstNotesForm(forms.Form):
    about = forms.CharField(
        label="About me",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "I teach maths in Leeds\nI have two children"}),
    )
    answers = forms.CharField(
        label="How I want answers",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "Keep answers short\nUse metric units"}),
    )


class ImportForm(PlacedForm):
    text = forms.CharField(
        label="Paste notes",
        help_text="One a line, 200 at most.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4}),
    )
    file = forms.FileField(
        label="Or choose a file",
        help_text="Plain text, Markdown or an export, up to 16 MB.",
        required=False,
    )
