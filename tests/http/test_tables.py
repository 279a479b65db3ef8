"""Walks every table through /openapi.json, and renders at both ends of each range and with each choice."""

import math
import re

import pytest

from support import pixels
from support.server import problem

WIDTH, HEIGHT = 37, 23
SMALL = {"source": "sample:sprite", "width": WIDTH, "height": HEIGHT}
# A value at the end of its own range may still break one of these.
RULES_ACROSS_FIELDS = re.compile(r"curve has no length|brings the scene to \d+ segments|make \d+ waves")
# What a list needs beside it, to be valid at its greatest length.
COMPANIONS = {"tangents": lambda count: {"points": points(max(count, 2))}}


def points(count):
    return [[math.cos(n / 40), math.sin(n / 40), n / count] for n in range(count)]


class Walk:
    """Yields values that differ from the defaults in one place."""

    def __init__(self, schemas):
        self.schemas = schemas

    def objects(self, name, without=()):
        for key, field in self.schemas[name].get("properties", {}).items():
            if key != "type" and key not in without:
                for value in self.values(field["x-control"], field.get("default")):
                    yield {key: value} | (COMPANIONS[key](len(value)) if key in COMPANIONS else {})

    def values(self, control, default=None):
        kind, ends = control["kind"], control.get("range", [])
        if kind == "variant":
            for option in control["options"]:
                for fields in [{}, *self.objects(option["schema"])]:
                    yield {"type": option["name"]} | fields
        elif kind == "object":
            yield from self.objects(control["schema"])
        elif kind == "list":
            yield from self.lists(control["element"], ends, default)
        else:
            yield from (option["name"] for option in control.get("options", []))
            yield from self.plain_values(kind, ends)
            if control.get("keyframes"):
                first, last = self.plain_values(kind, ends)[:2]
                yield {"keys": [[0, first], [1, last]]}

    @staticmethod
    def plain_values(kind, ends):
        if kind == "text":
            return ["M0 0L1 1".ljust(ends[1])]
        return {
            "boolean": [False, True], "integer": ends, "number": ends, "choice": [],
            "span": [*ends, ends], "pair": [*ends, ends],
            "xy": [[end] * 2 for end in ends], "xyz": [[end] * 3 for end in ends],
            "color": ["transparent", "white"], "picture": ["sample:logo"],
            "backdrop": ["black", "sample:logo"],
        }[kind]

    def lists(self, element, ends, default):
        """The shortest and the longest, and then every value for the first item."""
        items = list(self.values(element))
        for count in ends:
            yield points(count) if element["kind"] == "xyz" else [
                {} if element["kind"] == "object" else items[n % len(items)] for n in range(count)]
        yield from ([item, *(default or [])[1:]] for item in items)


@pytest.fixture(scope="module")
def walk(fxd):
    return Walk(fxd.get("/openapi.json").json()["components"]["schemas"])


def render_all(fxd, effects):
    rendered = refused = 0
    for effect in effects:
        reply = fxd.submit(SMALL | {"effect": effect, "at": 0.5})
        if reply.status_code == 400 and RULES_ACROSS_FIELDS.search(reply.json()["detail"]):
            refused += 1
            continue
        assert reply.status_code == 200, f"{str(effect)[:300]}: {reply.text}"
        assert pixels.decode(reply.content).shape == (HEIGHT, WIDTH, 4)
        rendered += 1
    assert rendered > 10 * refused


def test_the_effects_below_are_all_there_are(walk):
    options = walk.schemas["Request"]["properties"]["effect"]["x-control"]["options"]
    assert {option["schema"] for option in options} == {"None", "Tear", "Hose", "Disintegrate"}


@pytest.mark.parametrize("name", ["Tear", "Hose", "Disintegrate"])
def test_an_effect_renders_at_every_bound_and_choice(fxd, walk, name):
    render_all(fxd, ({"type": name.lower()} | fields for fields in walk.objects(name)))


@pytest.mark.parametrize("preset", ["undertale", "shatter"])
def test_so_do_pieces_and_shards_which_other_code_draws(fxd, walk, preset):
    effect = {"type": "disintegrate", "preset": preset}
    render_all(fxd, (effect | fields for fields in walk.objects("Disintegrate", ["preset"])))


def test_the_requests_own_fields_render_or_name_a_limit(fxd, walk):
    animation = SMALL | {"effect": "tear", "format": "gif", "duration": 0.08}
    limited = []
    for fields in walk.objects("Request", ["effect", "target", "format"]):
        reply = fxd.submit(animation | fields)
        if not reply.ok:
            problem(reply, 422, "over_budget" if "max_bytes" in fields else "over_limit")
            limited.append(fields)
    assert limited == [{"width": 16384}, {"height": 16384}, {"duration": 600}, {"max_bytes": 1}]
