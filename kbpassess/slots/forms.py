from django import forms

from validation.slots import FILLER_TYPES, YEARS

TEXT_LENGTH = 5000


class KeywordsField(forms.CharField):
    def prepare_value(self, value: object) -> object:
        return " ".join(value) if isinstance(value, list) else value

    def clean(self, value: object) -> list[str]:
        return str(super().clean(value)).split()


class SlotForm(forms.Form):
    name = forms.CharField(
        max_length=200,
        help_text="As in the runs. One that starts with per:, org: or gpe: is asked only of that type of entity.",
    )
    label = forms.CharField(max_length=200, help_text="What assessors see.")
    claim = forms.CharField(
        max_length=TEXT_LENGTH, help_text="The sentence that assessors judge, such as “{entity} owns {filler}”."
    )
    definition = forms.CharField(
        max_length=TEXT_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="What counts as an answer, and what does not. Shown with every item.",
    )
    filler_type = forms.ChoiceField(
        choices=[(name, name.replace("_", " ").capitalize()) for name in FILLER_TYPES],
        initial="text",
        help_text="Answers that do not look like one rank lower.",
    )
    keywords = KeywordsField(
        max_length=TEXT_LENGTH, required=False, help_text="Words that often stand near a true answer. They aid ranking."
    )
    single = forms.BooleanField(
        label="Takes a single answer", required=False, help_text="Only a run's first answer for an entity is scored."
    )
    asked = forms.BooleanField(
        required=False, initial=True, help_text="Otherwise its responses leave the queue. Every judgment is kept."
    )


class PresetForm(forms.Form):
    year = forms.TypedChoiceField(choices=[(year, f"TAC KBP {year}") for year in reversed(YEARS)], coerce=int)
