"""The hierarchy paper's study of rankers: tuning, the methods side by side, reference ladders, and implied months."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from careergraph.errors import InputError, under
from careergraph.inputs.lists import read_list
from careergraph.ladders import gbn
from careergraph.model.record import Record
from careergraph.options.questions import RANKERS
from careergraph.options.settings import Settings
from careergraph.queries.disclosure import Floor
from careergraph.queries.rankers import rank_with
from careergraph.studies.findings import Findings
from careergraph.studies.paper_model import PaperModel
from careergraph.studies.tenures import tenure_study
from careergraph.support.arrays import Array, Columns, add_up, group_ids, look_up, pair_key, position_in, take
from careergraph.titles.spelling import name_key, title_key

TUNING_SHARE = 0.05
BETAS, SIGMAS = (0.25, 0.5, 1.0, 2.0, 4.0), (1.0, 2.0, 5.0, 10.0, 20.0)
MOST_PAIRS = 12_000  # of the largest organizations, as in the paper; agony and dot are slow beyond this
LEAST_MOVES = 20
_ORGANIZATION = ("organization", "organisation", "employer", "company")


@dataclass(frozen=True)
class References:
    """The user's own ladders (lowest title first) and waits, as columns of text."""

    ladders: dict[str, list[str]] | None
    waits: dict[str, list[str]] | None


def read_references(ladders: Any, waits: Any) -> References:
    ladder_columns = {"ladder": ("ladder", "path"), "title": ("title", "jobtitle"), "organization": _ORGANIZATION}
    wait_columns = {
        "from": ("from", "fromtitle"),
        "to": ("to", "totitle"),
        "months": ("months",),
        "organization": _ORGANIZATION,
    }
    given = References(
        None if ladders is None else read_list(ladders, ladder_columns, ("title",), "reference_ladders")[0],
        None if waits is None else read_list(waits, wait_columns, ("from", "to", "months"), "reference_waits")[0],
    )
    for text in given.waits["months"] if given.waits else ():
        if not text.replace(",", ".").replace(".", "", 1).isdecimal():
            raise InputError(under("reference_waits"), f"{text!r} is not a number of months.")
    return given


def hierarchy_study(paper: PaperModel, people: int, references: References) -> Findings:
    record, spells = paper.record, paper.spells
    rungs, move = record.tables.read("rungs"), np.flatnonzero(spells["moved"])
    months = spells["months_to_next"][move]
    moves = {
        "person": spells["person"][move],
        "source": spells["rung"][move],
        "target": spells["rung"][move + 1],
        "months": np.where(months >= 0, months, np.nan),
    }
    organization = rungs["organization_id"]
    moves = take(moves, organization[moves["source"]] == organization[moves["target"]])
    if len(set(moves["person"])) < max(LEAST_MOVES, record.settings.min_people):
        return Findings(["Hierarchy: too few people moved within an organization to run the paper's study."])
    found = tenure_study(moves, rungs["title"], record.settings.min_people)

    ticket = moves["person"] / people
    tuning, settings = _tune(take(moves, ticket < TUNING_SHARE), len(organization), record.settings)
    pairs = np.bincount(organization[add_up({"source": moves["source"], "target": moves["target"]})["source"]])
    largest = np.argsort(-pairs, kind="stable")
    largest = largest[np.cumsum(pairs[largest]) - pairs[largest] < MOST_PAIRS]
    studied = np.isin(organization[moves["source"]], largest)
    levels = _rank(take(moves, studied), len(organization), settings)
    levels["robust"] = np.where(np.isin(organization, largest), rungs["level"], np.nan)
    found += Findings(
        [], {"hierarchy_tuning": tuning, "hierarchy_methods": _side_by_side(record, rungs, levels, largest[:4])}
    )
    if references.ladders:
        found += _against_ladders(record, levels, references.ladders)

    if references.waits:
        given = references.waits
        rows = [
            (source, target, float(months.replace(",", ".")))
            for old, new, months, place in zip(
                given["from"],
                given["to"],
                given["months"],
                given.get("organization", [""] * len(given["to"])),
                strict=True,
            )
            for source, target in _rungs_by_organization(record, [old, new], place)
            if min(source, target) >= 0
        ]
        truth = dict(zip(("source", "target", "months"), np.array(rows).reshape(-1, 3).T, strict=True))
        return found + _implied_months(take(moves, studied), truth, len(organization), settings, "the reference waits")
    held_out = take(moves, studied & (ticket >= 0.5) & ~np.isnan(moves["months"]))
    held_out = take(held_out, group_ids(held_out["source"], held_out["target"], held_out["person"])[1])
    truth = _mean_months(held_out)
    truth = take(truth, truth["moves"] >= record.settings.min_people)
    return found + _implied_months(
        take(moves, studied & (ticket < 0.5)), truth, len(organization), settings, "held-out people's waits"
    )


def _mean_months(moves: Columns) -> Columns:
    moves = take(moves, ~np.isnan(moves["months"]))
    pairs = add_up(
        {end: moves[end] for end in ("source", "target")},
        moves=np.ones(len(moves["months"]), int),
        months=moves["months"],
    )
    return pairs | {"months": pairs["months"] / pairs["moves"]}


def _rank(moves: Columns, size: int, settings: Settings, methods: tuple[str, ...] = RANKERS[1:]) -> dict[str, Array]:
    touched = np.isin(np.arange(size), np.r_[moves["source"], moves["target"]])
    counted = moves | {"moves": np.ones(len(moves["source"]), int)}
    return {method: np.where(touched, rank_with(method, counted, size, settings)[0], np.nan) for method in methods}


def _tune(moves: Columns, size: int, settings: Settings) -> tuple[pd.DataFrame, Settings]:
    """Algorithm 1 on half of the tuning people predicts the difficulties of the other half's moves, and vice versa."""
    half = moves["person"] % 2 == 0
    rows = []
    for beta, sigma0 in product(BETAS, SIGMAS):
        errors = []
        for fitted, judged in ((take(moves, half), take(moves, ~half)), (take(moves, ~half), take(moves, half))):
            level = _rank(fitted, size, replace(settings, beta=beta, sigma0=sigma0), ("gbn-online",))["gbn-online"]
            errors.append(
                level[judged["target"]] - level[judged["source"]] - gbn.TRANSFORMS[settings.transform](judged["months"])
            )
        error = np.concatenate(errors)
        error = error[~np.isnan(error)]
        rows.append(
            {"beta": beta, "sigma0": sigma0, "rmse": np.sqrt(np.mean(error**2)) if len(error) >= 10 else np.nan}
        )
    table = pd.DataFrame(rows)
    if table["rmse"].notna().any():
        best = table.nsmallest(1, "rmse").iloc[0]
        settings = replace(settings, beta=float(best["beta"]), sigma0=float(best["sigma0"]))
    return table.assign(chosen=(table["beta"] == settings.beta) & (table["sigma0"] == settings.sigma0)), settings


def _side_by_side(record: Record, rungs: Columns, levels: dict[str, Array], organizations: Array) -> pd.DataFrame:
    floor, rows = Floor.of(record), []
    for organization in organizations:
        own = np.flatnonzero((rungs["organization_id"] == organization) & (rungs["movers"] >= floor.people))
        own = own[np.argsort(-rungs["movers"][own], kind="stable")[:13]]
        rows += own[np.argsort(levels["robust"][own], kind="stable")].tolist()
    shown = {method: floor.level(levels[method][rows], rungs["movers"][rows]) for method in RANKERS}
    return pd.DataFrame({"organization": rungs["organization"][rows], "title": rungs["title"][rows], **shown})


def _rungs_by_organization(record: Record, titles: list[str], organization: str) -> list[list[int]]:
    """For the named organization, or else for each that has any of them, the rung of each title or -1."""
    keys, known = [title_key(title) for title in titles], record.tables.read("organizations")
    names = record.tables.read("names", key=keys)
    rung_of = dict(
        zip(zip(names["organization"].tolist(), names["key"], strict=True), names["rung"].tolist(), strict=True)
    )
    places = known["id"][known["key"] == name_key(organization)] if organization else np.unique(names["organization"])
    return [[rung_of.get((place, key), -1) for key in keys] for place in places.tolist()]


def _against_ladders(record: Record, levels: dict[str, Array], given: dict[str, list[str]]) -> Findings:
    table = pd.DataFrame({"ladder": "", "organization": ""} | given)
    rows = []
    for (name, place), ladder in table.groupby(["ladder", "organization"], sort=False):
        for rungs in _rungs_by_organization(record, ladder["title"].tolist(), str(place)):
            for method in RANKERS:
                level = look_up(levels[method], np.array(rungs), np.nan)
                level = level[~np.isnan(level)]
                if len(level) >= 3:
                    order, is_flat = np.arange(len(level)), np.ptp(level) == 0
                    tau, rho = (
                        0.0 if is_flat else test(order, level).statistic for test in (stats.kendalltau, stats.spearmanr)
                    )
                    rows.append({"ladder": name, "method": method, "titles": len(level), "tau": tau, "rho": rho})
    if not rows:
        return Findings(["Reference ladders: none has three titles that moves connect in the studied organizations."])
    mean = pd.DataFrame(rows).groupby("method")["tau"].mean()
    verdict = (
        f"Reference ladders: Kendall's tau is {mean['robust']:.2f} for the default ranker, "
        f"{mean['gbn-online']:.2f} for the paper's, and at best {mean.max():.2f}."
    )
    return Findings([verdict], {"hierarchy_references": pd.DataFrame(rows)})


def _implied_months(moves: Columns, truth: Columns, size: int, settings: Settings, against: str) -> Findings:
    source, target = truth["source"].astype(int), truth["target"].astype(int)
    implied = {}
    for transform, method in product(gbn.TRANSFORMS, ("gbn-online", "gbn")):
        level = _rank(moves, size, replace(settings, transform=transform), (method,))[method]
        implied[f"{method}, {transform}"] = gbn.INVERSES[transform](level[target] - level[source])
    # As in the paper, the other rankers' gaps are taken as months just as they are.
    implied |= {
        method: level[target] - level[source] for method, level in _rank(moves, size, settings, RANKERS[3:]).items()
    }
    own, known = _mean_months(moves), ~np.isnan(implied["gbn, log"])
    if known.sum() < 3 or own["moves"].sum() < LEAST_MOVES:
        return Findings([f"Implied months: too few pairs of titles could be compared with {against}."])
    overall = float(np.average(own["months"], weights=own["moves"]))
    implied["the mean of all moves"] = np.full(len(source), overall)
    implied["the pair's own mean"] = look_up(
        own["months"], position_in(pair_key(own["source"], own["target"]), pair_key(source, target)), overall
    )
    rmse = {
        method: float(np.sqrt(np.mean((months - truth["months"])[known] ** 2))) for method, months in implied.items()
    }
    pairs, paper, plain = int(known.sum()), rmse["gbn-online, log"], rmse["the pair's own mean"]
    table = pd.DataFrame({"method": list(rmse), "pairs": pairs, "rmse_months": list(rmse.values())})
    verdict = (
        f"Implied months: the paper's level gaps miss {against} by {paper:.0f} months (RMSE). "
        "Each pair's own mean wait "
        f"misses by {plain:.0f}" + (", so that simple baseline does as well or better." if plain <= paper else ".")
    )
    return Findings([verdict], {"hierarchy_months": table.assign(papers_e=table["rmse_months"] / np.sqrt(pairs))})
