"""The served schema and the binder agree on what is valid, apart from the rules across fields."""

import collections
import copy
import random
import re

from support.openapi import Description

SEED = 7
CASES = 800

# What the schema lets through and the binder refuses, as the description's introduction lists it.
RULES_ACROSS_FIELDS = re.compile("|".join([
    r"`source` is missing",
    r"glb, which holds a mesh",
    r"`at` asks for a still",
    r"the target [\w-]+ ",
    r"at most \d+ pictures",
    r"is \[[^,]+,[^,]+\], but must be a number or \[least, most\] in that order",
    r"not below the key before",
    r"curve has no length",
    r"brings the scene to \d+ segments",
    r"takes 3n \+ 1 points",
    r"tangents for \d+ points",
    r"make \d+ waves",
]))

JUNK = [
    None, True, False, 0, 1, -1, 0.5, 2.0, 1e12, -1e12, "", "1", "true", "0.5",
    "red", "RED", "redd", "#12", "123", "#12345", "#1234567", "##123", "AbCdEf80",
    "sample:logo", "SAMPLE:logo", "sample", "HTTP://x", "http:/x", "ftp://x", "/etc",
    [], [1], [1, 1], [1, 1, 1], [1, 1, 1, 1], ["1", "1"], [None, 1], [[1, 1]], [{}], {}, {"type": None},
    {"keys": []}, {"keys": [[0, 1]]}, {"keys": [[0, [1, 1]]]}, {"keys": [[2, 1]]}, {"keys": None},
    {"keys": [[0, 1]], "easing": "bounce"}, {"easing": "linear"},
]


class Generator:
    """Random values that a schema accepts, of which a few parts are then spoilt."""

    def __init__(self, description):
        self.description = description
        self.random = random.Random(SEED)
        self.names = sorted({option["name"] for schema in description.schemas.values()
                             for field in schema.get("properties", {}).values()
                             for option in field.get("x-control", {}).get("options", [])})
        self.sites = []  # (container, key, schema) of each part of the value being made

    def fill(self, container, key, schema):
        schema = self.description.follow(schema)
        if "anyOf" in schema:
            forms = [form for form in schema["anyOf"] if form.get("type") != "null"]
            return self.fill(container, key, self.random.choice(forms))
        self.sites.append((container, key, schema))
        container[key] = self.value(schema)

    def value(self, schema):
        if "const" in schema:
            return schema["const"]
        if "enum" in schema or "examples" in schema:
            return self.random.choice(schema.get("enum") or schema["examples"])
        kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
        return getattr(self, f"make_{kind}")(schema)

    def make_boolean(self, _):
        return self.random.random() < 0.5

    def make_string(self, _):
        return "M0 0L1 1"

    def make_number(self, schema):
        least, most = schema["minimum"], schema["maximum"]
        return self.random.choice([least, most, self.random.uniform(least, most)])

    def make_integer(self, schema):
        return int(self.make_number(schema))

    def make_array(self, schema):
        least, most = schema["minItems"], schema["maxItems"]
        items = [None] * self.random.randint(least, min(most, least + 2))
        for index in range(len(items)):
            self.fill(items, index, schema.get("items") or schema["prefixItems"][index])
        return items

    def make_object(self, schema):
        fields = {}
        names = list(schema["properties"])
        for name in schema.get("required", []) + self.random.sample(names, min(len(names), 2)):
            if name not in fields:
                self.fill(fields, name, schema["properties"][name])
        return fields

    def spoil(self, container, key, schema):
        value = container[key]
        choices = [self.random.choice(JUNK), self.random.choice(JUNK), self.random.choice(self.names)]
        if "minimum" in schema:
            step = 1 if "integer" in schema["type"] else 1e-6
            choices += [schema["minimum"] - step, schema["maximum"] + step, schema["minimum"] + 0.5]
        if isinstance(value, list) and value:
            choices += [value[1:], value[:1] * schema["maxItems"], value[:1] * (schema["maxItems"] + 1)]
        if isinstance(value, dict):
            choices += [{**value, self.random.choice(self.names): 1}, dict(list(value.items())[1:])]
        container[key] = copy.deepcopy(self.random.choice(choices))

    def request(self):
        self.sites = []
        schema = self.description.schemas["Request"]
        request = {"source": "sample:logo", **self.make_object(schema)}
        self.fill(request, "effect", schema["properties"]["effect"])
        if self.random.random() < 0.6:
            self.spoil(*self.random.choice(self.sites))
        return request


def bounds_of(description, schema):
    """A value for each number in the schema, at each of its bounds and just beyond."""
    schema = description.follow(schema)
    if "minimum" in schema:
        step = 1 if "integer" in schema["type"] else 1e-6
        yield from (schema["minimum"] - step, schema["minimum"], schema["maximum"], schema["maximum"] + step)
    for form in schema.get("anyOf", []):
        yield from bounds_of(description, form)
    if "items" in schema and "$ref" not in schema["items"]:
        yield from ([item] * max(schema["minItems"], 1) for item in bounds_of(description, schema["items"]))
    properties = schema.get("properties", {})
    kind = properties.get("type")
    typed = {"type": kind.get("const") or kind["enum"][0]} if kind else {}
    for name, field in properties.items():
        yield from (typed | {name: value} for value in bounds_of(description, field))


def takes_type_from_preset(request):
    effect = request.get("effect")
    curve = effect.get("curve") if isinstance(effect, dict) and effect.get("preset") else None
    return isinstance(curve, dict) and not curve.get("type")


def check_agreement(fxd, description, requests):
    validator = description.validator(description.schemas["Request"])
    outcomes = collections.Counter()
    for request in requests:
        if takes_type_from_preset(request):
            continue
        reply = fxd.submit(request, "/v1/validate")
        answer = reply.json()
        # These two refuse a valid request that this server cannot serve.
        binds = reply.ok or answer["code"] in ("over_limit", "format_unavailable")
        assert binds or reply.status_code == 400, (request, answer)
        is_valid = validator.is_valid(request)
        outcomes[is_valid, binds] += 1
        assert is_valid or not binds, request
        if is_valid and not binds:
            is_path_data = answer["pointer"].endswith("/d")
            assert is_path_data or RULES_ACROSS_FIELDS.search(answer["detail"]), (request, answer)
    assert min(outcomes[True, True], outcomes[False, False]) > outcomes.total() / 5 > 20, outcomes


def test_they_agree_on_random_requests(fxd):
    description = Description(fxd.get("/openapi.json").json())
    generator = Generator(description)
    check_agreement(fxd, description, (generator.request() for _ in range(CASES)))


def test_they_agree_at_every_bound(fxd):
    description = Description(fxd.get("/openapi.json").json())
    fields = bounds_of(description, description.schemas["Request"])
    check_agreement(fxd, description, ({"source": "sample:logo"} | field for field in fields))
