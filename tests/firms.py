"""Simulated firms of several shapes, for rules that must hold of every job. All people here are invented."""

import numpy as np
import pandas as pd

LAST_MONTH = 12 * 2025
LINES = {
    "Care": ["Care Aide", "Nurse", "Senior Nurse", "Ward Manager"],
    "Yard": ["Loader", "Driver", "Dispatcher", "Depot Manager"],
    "Books": ["Clerk I", "Clerk II", "Accountant", "Controller"],
    "Code": ["Junior Developer", "Developer", "Senior Developer", "Architect"],
}


def firm(seed, people=900, strays=0.1, employers=1):
    """Careers that mostly climb one line. A share of moves stray to any job, or to a title that few others hold."""
    random, rows, titles = np.random.default_rng(seed), [], list(LINES.values())
    for person in range(people):
        line, rung = random.choice(4, p=[0.45, 0.3, 0.15, 0.1]), random.choice(4, p=[0.65, 0.22, 0.1, 0.03])
        month, gender = LAST_MONTH - random.integers(3, 150), random.choice(["F", "M"])
        employer, title = random.integers(employers), titles[line][rung]
        while True:
            # Nurses leave three times as often, and women rise half as often, so that the memo has something to say.
            rises = random.exponential(60 * (rung + 1) * (2 if gender == "F" else 1)) if rung < 3 else np.inf
            leaves = random.exponential(30 if title == "Nurse" else 90)
            end = month + 2 + int(min(rises, leaves))
            is_over = end < LAST_MONTH
            reason = random.choice(["Resigned", "Retired", "Dismissed"], p=[0.8, 0.13, 0.07])
            pay = round(30_000 * 1.25**rung * (1 + line / 10) * random.lognormal(0, 0.06), -2)
            rows.append((person, f"Works {employer}", title, month, end if is_over else None, pay, gender, ""))
            if not is_over or leaves < rises:
                rows[-1] = (*rows[-1][:-1], reason if is_over else "")
                break
            month, rung = end, rung + 1
            if random.random() < strays:
                line, rung, employer = random.integers(4), random.integers(4), random.integers(employers)
            is_odd = random.random() < strays / 2
            title = f"{titles[line][rung]} of Annex {random.integers(9)}" if is_odd else titles[line][rung]
    columns = ["person_id", "organization", "title", "start_date", "end_date", "salary", "gender", "exit_reason"]
    table = pd.DataFrame(rows, columns=columns)
    day = table["person_id"] % 28 + 1
    for column in ("start_date", "end_date"):
        parts = {"year": table[column] // 12, "month": table[column] % 12 + 1, "day": day}
        table[column] = pd.to_datetime(parts, errors="coerce")
    return table


def with_a_layoff(rows):
    """A third of those who would have stayed are dismissed on one day, a year before the data ends."""
    day = rows["start_date"].max() - pd.DateOffset(years=1)
    is_cut = rows["end_date"].isna() & (rows["start_date"] < day) & (rows["person_id"] % 3 == 0)
    return rows.assign(
        end_date=rows["end_date"].mask(is_cut, day), exit_reason=rows["exit_reason"].mask(is_cut, "Dismissed")
    )


def as_rosters(rows):
    days = pd.date_range("2016-06-30", periods=9, freq="12ME")
    held = [rows[(rows["start_date"] <= day) & ~(rows["end_date"] <= day)].assign(as_of=day) for day in days]
    return pd.concat(held)[["person_id", "organization", "as_of", "title", "salary", "gender"]]
