"""The methods by name. Their code is imported when it is used, so that forms and `--help` can list them."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """`method` names a `contract.Method`. A collaborative one also reads other documents' mentions of a name."""

    label: str
    hint: str
    method: str
    is_collaborative: bool = False


DEFAULT = "joint"

_CUNY, _CEA = "linking.methods.cuny", "linking.methods.cea"

_RANKERS = {
    "popularity": ("Popularity", "The best-known entry with the name.", "BY_POPULARITY", "MICRO_POPULARITY"),
    "tfidf": ("TF-IDF", "The entry with the name whose text is most like the document.", "TFIDF", "MICRO_TFIDF"),
    "maxent": ("Maximum entropy", "Logistic regression on names, text and popularity.", "MAXENT", "MICRO_MAXENT"),
    "svm": ("SVM", "A support vector machine on names, text and popularity.", "SVM", "MICRO_SVM"),
    "listwise": ("Listwise", "ListNet, which learns from whole lists of candidates.", "LISTWISE", "MICRO_LISTWISE"),
}
_MICRO = "Mentions of the same name in similar documents have a say."
_SIX_FEATURES = "on the similarity of text and of relations, and on how the name matched."

METHODS = {
    "joint": Recipe(
        "Joint model",
        "Boosted trees over names, context and the document's other mentions, with NIL as one of the choices.",
        "linking.methods.joint:JOINT",
    ),
    **{name: Recipe(f"{label} (CUNY)", hint, f"{_CUNY}:{alone}") for name, (label, hint, alone, _) in _RANKERS.items()},
    **{
        f"micro-{name}": Recipe(f"{label}, micro (CUNY)", f"{hint} {_MICRO}", f"{_CUNY}:{micro}", is_collaborative=True)
        for name, (label, hint, _, micro) in _RANKERS.items()
    },
    "macro": Recipe("Macro, by vote (CUNY)", "The five CUNY rankers vote.", f"{_CUNY}:MACRO"),
    "macro-mean": Recipe("Macro, by mean (CUNY)", "The mean of the five CUNY rankers' chances.", f"{_CUNY}:MACRO_MEAN"),
    "micro-macro": Recipe(
        "Micro-macro (CUNY)", f"The five CUNY rankers vote. {_MICRO}", f"{_CUNY}:MICRO_MACRO", is_collaborative=True
    ),
    "random-forest": Recipe("Random forest (CEA)", f"A forest of trees {_SIX_FEATURES}", f"{_CEA}:RANDOM_FOREST"),
    "adaboost": Recipe("AdaBoost (CEA)", f"Boosted trees {_SIX_FEATURES}", f"{_CEA}:ADABOOST"),
    "linear-svm": Recipe("Linear SVM (CEA)", f"A support vector machine {_SIX_FEATURES}", f"{_CEA}:LINEAR_SVM"),
    "exact-title": Recipe(
        "Exact title",
        "A baseline: the entry whose title is the mention, or NIL.",
        "linking.methods.baseline:EXACT_TITLE",
    ),
}
