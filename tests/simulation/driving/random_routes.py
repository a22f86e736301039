"""Seeded routes with grades, curves, tunnels, limits and signals."""

import random

import msgspec

from bridge.simulation.railway.route import Route


def _spans(rng, end_km):
    km = -0.3
    while (km := km + rng.uniform(0, 0.5)) < end_km:
        yield {"from_km": km, "to_km": (km := km + rng.uniform(0.05, 0.7))}


def random_route(rng):
    posts = [0]
    for _ in range(2):
        posts.append(posts[-1] + rng.uniform(0.3, 1.8))
    end_km = posts[-1]
    tables = {
        "name": "Random",
        "limit_kmh": rng.choice([60, 90, 130, 200]),
        "stations": [{"name": f"S{n}", "km": km} for n, km in enumerate(posts)],
        "grades": [span | {"permille": rng.uniform(-35, 35)} for span in _spans(rng, end_km)],
        "curves": [span | {"radius_m": rng.uniform(160, 1200)} for span in _spans(rng, end_km)],
        "tunnels": list(_spans(rng, end_km))[::2],
        rng.choice(["limits", "atc"]): [
            span | {"kmh": rng.randrange(15, 125, 5)} for span in _spans(rng, end_km)
        ],
    }
    if rng.random() < 0.3:
        tables["signals"] = [{"km": 0.2 + 0.45 * n} for n in range(8)]
        tables["train_ahead"] = {"km": rng.uniform(0.3, 2), "kmh": rng.uniform(15, 50)}
    return msgspec.convert(tables, Route)


def long_route(features):
    """A route file with five features every 2 km."""
    rng, tables = random.Random(0), {key: [] for key in ("stations", "grades", "curves", "limits", "signals")}
    for km in range(0, features // 5 * 2, 2):
        span = f"from_km = {km + 0.5}, to_km = {km + 1.2}"
        tables["stations"].append(f'name = "S{km}", km = {km}')
        tables["grades"].append(f"{span}, permille = {rng.randrange(-20, 20)}")
        tables["curves"].append(f"{span}, radius_m = {rng.randrange(200, 900)}")
        tables["limits"].append(f"{span}, kmh = {rng.randrange(40, 100, 5)}")
        tables["signals"].append(f"km = {km + 0.3}")
    lists = (
        f"{key} = [\n" + "".join(f"{{ {row} }},\n" for row in rows) + "]\n" for key, rows in tables.items()
    )
    return 'name = "Long"\n' + "".join(lists)
