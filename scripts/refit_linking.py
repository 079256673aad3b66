"""Refit the weights in words/occupations/linking.py, and print them beside those in use.

    python -m scripts.refit_linking FILED.csv ONET

FILED.csv has a `title`, and in `soc` the codes that employers filed it under. docs/validation.md credits the file used.
"""

import sys

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import softmax

from careergraph.options.calls import Occupations
from careergraph.words.occupations.linking import WEIGHTS, Linker, without_grade
from careergraph.words.occupations.onet import Onet

_RIDGE = 0.5
_FOLDS = 4


def fitted(features: np.ndarray, is_right: np.ndarray, ridge: float = _RIDGE) -> np.ndarray:
    """The weights that make some right candidate likeliest. `features` is (titles, candidates, features)."""
    features, is_right = features[is_right.any(axis=1)], is_right[is_right.any(axis=1)]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probability = softmax(features @ weights, axis=1)
        right = (probability * is_right).sum(axis=1, keepdims=True)
        slope = np.einsum("tc,tcf->f", probability - probability * is_right / right, features)
        return ridge * weights @ weights / 2 - np.log(right).sum(), ridge * weights + slope

    found = minimize(loss, np.zeros(features.shape[2]), jac=True, method="L-BFGS-B")
    if not found.success:
        raise SystemExit(found.message)
    return found.x


def compared(linker: Linker, filed: pd.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    occupation, features, _ = linker.compare([without_grade(title) for title in filed["title"]])
    codes = linker.occupations["code"].str[:7].to_numpy()[occupation]
    is_right = np.array([[code in soc for code in own] for own, soc in zip(codes, filed["soc"], strict=True)])
    return list(features), np.stack(list(features.values()), axis=2), is_right


def main(filed_path: str, onet: str) -> None:
    filed = pd.read_csv(filed_path, keep_default_na=False)
    names, features, is_right = compared(Linker.of(Onet.at(onet), Occupations().language_model), filed)
    in_use = np.array([WEIGHTS[name] for name in names])
    print(pd.DataFrame({"in use": in_use, "refitted": fitted(features, is_right).round(2)}, names))

    fold, held_out = np.arange(len(filed)) % _FOLDS, np.zeros(is_right.shape)
    for number in range(_FOLDS):
        held_out[fold == number] = features[fold == number] @ fitted(features[fold != number], is_right[fold != number])
    for name, odds in (("in use", features @ in_use), ("cross-validated", held_out)):
        print(
            f"The first candidate is right, {name}: {is_right[np.arange(len(filed)), odds.argmax(axis=1)].mean():.3f}"
        )

    # Spelling alone has the same weights, with its likenesses stretched by one factor.
    names, features, is_right = compared(Linker.of(Onet.at(onet), "none"), filed)
    weighted = features * [WEIGHTS[name] for name in names]
    factors = fitted(np.stack([weighted[..., :-2].sum(axis=2), weighted[..., -2:].sum(axis=2)], axis=2), is_right)
    print(f"For spelling alone, multiply the stretch in use by {factors[0]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
