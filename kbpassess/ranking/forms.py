from django import forms

from validation.strategies.catalogue import STRATEGIES, Aim

STRATEGY_HINTS = {
    "live": "Learns from every verdict, and serves what is most likely correct and new.",
    "paper": "CUNY’s 2012 method: a classifier for each slot, then filters.",
    "maxmean": "Draws from whichever run has been right most often so far.",
    "votes": "What the most runs agree on comes first.",
    "validator-confidence": "What the paper’s validator accepts comes first, then what systems are sure of.",
    "consistency": "Runs whose fillers best fit their slots’ types come first.",
    "confidence": "Trusts the confidence that each system gave.",
    "random": "No order at all, as a baseline.",
}

AIMS = {
    Aim.AUTOMATIC: ("Facts, then scores", "Looks for new facts until they dry up, then sharpens the scores."),
    Aim.CLASSES: ("Find new facts", "Always serves what is most likely to add a class to the key."),
    Aim.SCORES: ("Sharpen the scores", "Serves what tells most about the runs’ scores."),
}

OPTIONS = {
    "strategy": [(name, r.label, STRATEGY_HINTS[name]) for name, r in STRATEGIES.items() if not r.is_oracle],
    "aim": [(aim.value, *words) for aim, words in AIMS.items()],
}
"""For each field of a policy: the values on offer, each with its label and a line on what it does."""


class PolicyForm(forms.Form):
    strategy = forms.ChoiceField(choices=[option[:2] for option in OPTIONS["strategy"]])
    aim = forms.ChoiceField(choices=[option[:2] for option in OPTIONS["aim"]])
