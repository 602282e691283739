from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.creation import find_named
from kbpassess.evaluations.models import Evaluation, Invitation, Membership


class EvaluationForm(forms.ModelForm):
    class Meta:
        model = Evaluation
        fields = ["name", "title"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            find_named(name)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return name


class DeletionForm(forms.Form):
    typed_name = forms.CharField(label="Type the name to confirm", widget=forms.TextInput({"autocomplete": "off"}))


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Evaluation
        fields = ["title", "show_confidence", "always_offer_known"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.is_linking:  # The other settings are about judging slots.
            self.fields = {"title": self.fields["title"]}


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["label", "role"]


class RoleForm(forms.ModelForm):
    class Meta:
        model = Membership
        fields = ["role"]


class AccountForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": "Letters, digits and @ . + - _"}


class GuidelineForm(forms.Form):
    text = forms.CharField(label="Guidelines, in Markdown", max_length=200_000, widget=forms.Textarea({"rows": 26}))
    based_on = forms.IntegerField(widget=forms.HiddenInput)
