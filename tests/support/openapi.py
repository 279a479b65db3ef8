"""Checks values and replies against an OpenAPI description."""

import re
from urllib.parse import urlsplit

import jsonschema


class Description:
    def __init__(self, document):
        self.document = document
        self.schemas = document["components"]["schemas"]
        self._resolver = jsonschema.RefResolver("", document)

    def follow(self, node):
        """What a $ref points to, or else the node itself."""
        return self.follow(self._resolver.resolve(node["$ref"])[1]) if "$ref" in node else node

    def validator(self, schema):
        return jsonschema.Draft202012Validator(schema, resolver=self._resolver)

    def operation(self, method, path):
        for template, item in self.document["paths"].items():
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
                # A method that the route lacks earns a 405, which its first operation lists.
                return item.get(method.lower()) or next(v for v in item.values() if "responses" in v)
        raise AssertionError(f"{path} is not described")

    def check_reply(self, reply, status):
        """Fails unless the reply has this status, and the headers, type and body described for it."""
        assert reply.status_code == status, reply.text[:500]
        operation = self.operation(reply.request.method, urlsplit(reply.url).path)
        response = self.follow(operation["responses"][str(status)])
        self.check_headers(reply.headers, response.get("headers", {}))
        content = response.get("content", {})
        if not content:
            assert not reply.content
            return
        media_type = reply.headers["Content-Type"].split(";")[0]
        described = content["*/*" if "*/*" in content else media_type]
        if media_type.endswith("json"):
            self.validator(described["schema"]).validate(reply.json())
        if media_type == "application/problem+json":
            assert reply.json()["code"] in described["examples"]

    def check_headers(self, headers, described):
        for name, header in described.items():
            text = headers.get(name)
            assert text is not None or not header.get("required"), f"{name} is missing"
            if text is not None:
                schema = header["schema"]
                self.validator(schema).validate(int(text) if schema["type"] == "integer" else text)
