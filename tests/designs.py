"""Simulated careers with known truths, in designs that the estimator does not assume."""

import numpy as np
import pandas as pd

LAST_DAY = pd.Timestamp("2024-01-01")
_SYLLABLES = ["ba", "ko", "mi", "tur", "sel", "dra", "pon", "lex", "vu", "gri"]


def day(years_before_the_end):
    return (LAST_DAY - pd.to_timedelta(np.asarray(years_before_the_end) * 365.25, "D")).floor("D")


def name(number):
    return "".join(_SYLLABLES[int(digit)] for digit in f"{number:03}").title()


def spells(title, began, lasted, target):
    """`began` is in years before the end. A blank target is leaving."""
    over = lasted < began
    first = pd.DataFrame({"title": title, "start": day(began), "end": day(np.maximum(began - lasted, 0)).where(over)})
    second = pd.DataFrame({"title": target, "start": first["end"]})[over & (np.asarray(target) != "")]
    return pd.concat([first, second]).rename_axis("person_id").reset_index()


def times(family, scale, shape, random, count):
    if family == "lognormal":
        return scale * np.exp(random.normal(0, 0.9 / shape, count))
    if family == "weibull":
        return scale * random.weibull(shape, count)
    return random.exponential(scale, count) * random.choice([0.3, 2.0], count)  # two kinds of people


def many_jobs(family, seed, jobs=150):
    """Jobs of 6 to 600 holders, hired over eight years. Also gives each one's true shares at two and five years."""
    random, parts, truths = np.random.default_rng(seed), [], []
    for job in range(jobs):
        people, scales = int(6 * 100 ** random.random() ** 1.5), np.exp(random.normal([1.7, 1.9], 0.5))
        shapes = random.uniform(0.8, 1.8, 2)
        move, leave = (
            times(family, scale, shape, random, people + 20_000) for scale, shape in zip(scales, shapes, strict=True)
        )
        lasted, moved = np.clip(np.minimum(move, leave), 0.09, 60), move < leave
        parts.append((np.full(people, name(job)), lasted[:people], np.where(moved[:people], f"{name(job)} Chief", "")))
        for years in (2, 5):
            gone = lasted <= years
            truths += [
                (name(job), people, years, "left", (gone & ~moved).mean()),
                (name(job), people, years, "still there", 1 - gone.mean()),
            ]
            truths.append((name(job), people, years, "moved", (gone & moved).mean()))
    title, lasted, target = map(np.concatenate, zip(*parts, strict=True))
    rows = spells(title, random.uniform(0, 8, len(title)), lasted, target)
    # The second jobs end too, at an ordinary pace.
    ends = rows["start"] + pd.to_timedelta(np.minimum(random.exponential(5, len(rows)), 60) * 365 + 31, "D").floor("D")
    rows["end"] = rows["end"].mask(rows["title"].str.endswith("Chief") & (ends < LAST_DAY), ends)
    return rows, pd.DataFrame(truths, columns=["origin_title", "holders", "years", "outcome", "truth"])


def six_year_clock(seed, hires_a_year=120):
    """Steady hiring. Those who stay about six years are promoted. Gives the spells, and the true ten-year share."""
    random = np.random.default_rng(seed)
    count = 40 * hires_a_year
    clock, leave = random.normal(6, 0.4, count), random.exponential(14, count)
    rows = spells(
        np.full(count, "Fellow"),
        random.uniform(0, 40, count),
        np.minimum(clock, leave),
        np.where(clock < leave, "Reader", ""),
    )
    ends = rows["start"] + pd.to_timedelta(random.uniform(2, 30, len(rows)) * 365, "D").floor("D")
    return rows.assign(end=rows["end"].mask((rows["title"] == "Reader") & (ends < LAST_DAY), ends)), np.exp(-6 / 14)


def rosters(rows, count):
    days = [LAST_DAY - pd.DateOffset(years=back) for back in range(count)]
    held = [rows[(rows["start"] <= when) & ~(rows["end"] <= when)].assign(as_of=when) for when in days]
    return pd.concat(held)[["person_id", "as_of", "title"]]


def coverage(model, truths):
    """Whether each true share lies in its 90% range."""
    table = model.next(all=True, years="2,5")
    is_main = table["title"] == table["origin_title"] + " Chief"
    table = truths.merge(
        table[is_main | table["outcome"].isin(["left", "still there"])], on=["origin_title", "outcome"]
    )
    low, high = (
        np.where(table["years"] == 2, table[f"share_2y_{end}"], table[f"share_5y_{end}"]) for end in ("low", "high")
    )
    return table.assign(covered=(low <= table["truth"]) & (table["truth"] <= high))


def two_groups(seed, ratio=1.0, mix=0.5, people=3000):
    """Six jobs, each with a steady chance of promotion, over twelve years of hiring.

    Group b is promoted `ratio` times as often, and makes up `mix` of the three slow jobs and the rest of the others.
    """
    random = np.random.default_rng(seed)
    job, began = random.integers(0, 6, people), random.uniform(0, 12, people)
    is_b = random.random(people) < np.where(job < 3, mix, 1 - mix)
    rate = np.where(job < 3, 0.08, 0.3) * np.where(is_b, ratio, 1)
    promoted, leaves = random.exponential(1 / rate) + 0.1, random.exponential(8, people) + 0.1
    title = np.array([name(number) for number in range(6)])[job]
    rows = spells(
        title, began, np.minimum(promoted, leaves), np.where(promoted < leaves, np.char.add("Senior ", title), "")
    )
    ends = rows["start"] + pd.to_timedelta(np.minimum(random.exponential(8, len(rows)), 60) * 365 + 31, "D").floor("D")
    rows["end"] = rows["end"].mask(rows["title"].str.startswith("Senior") & (ends < LAST_DAY), ends)
    return rows.assign(Team=np.where(is_b, "b", "a")[rows["person_id"]])
