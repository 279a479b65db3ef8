"""A job store of either kind, with the instances that share it and an origin for sources and webhooks."""

import base64
import concurrent.futures
import contextlib
import hashlib
import hmac
import json
import sqlite3
import threading

import pytest

from support import pixels
from support.origin import Origin, Reply
from support.redis import Redis
from support.server import PATIENCE, Server, wait_until

STORES = ("sqlite", "redis")
SIGNING_KEY = bytes(range(200, 232))
SECRET = "whsec_" + base64.b64encode(SIGNING_KEY).decode()
PICTURE = pixels.encode(pixels.card(48, 32))

SMALL = {"source": "sample:sprite", "effect": "tear", "width": 40}
# Far longer than any test waits for it.
ENDLESS = {"source": "sample:poster", "effect": "disintegrate", "format": "gif", "width": 900, "duration": 48}


class Instance(Server):
    def accept(self, request, **options):
        """Submits a job, and returns its id."""
        reply = self.submit(request, "/v1/jobs", **options)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def job(self, id):
        reply = self.get(f"/v1/jobs/{id}")
        assert reply.status_code == 200, reply.text
        return reply.json()

    def ended(self, id):
        """Waits for the job to end, and returns its document."""
        return wait_until(lambda: "finished" in (job := self.job(id)) and job, "the job to end")

    def result(self, id):
        """Waits for the job, asserting success, and returns its bytes."""
        job = self.ended(id)
        assert job["state"] == "done", job
        return self.get(f"/v1/jobs/{id}/result").content

    def delete(self, id):
        return self.call("DELETE", f"/v1/jobs/{id}")

    def try_each_route(self, id):
        return [self.get(f"/v1/jobs/{id}"), self.get(f"/v1/jobs/{id}/result"), self.delete(id)]

    def wait_for_metric(self, name, value):
        wait_until(lambda: self.metrics()[name] == value, f"{name} to be {value}")


class Gate:
    """A source that is not served until it is opened, which keeps a job running at no cost."""

    def __init__(self, origin, path):
        self.fetches = 0
        self._opened = threading.Event()
        self.open = self._opened.set
        self.request = SMALL | {"source": origin.route(path, self._answer)}

    def _answer(self, request):
        self.fetches += 1
        self._opened.wait(PATIENCE)
        return Reply(PICTURE, headers={"Cache-Control": "no-store"})

    def wait_for_fetches(self, count):
        wait_until(lambda: self.fetches >= count, "a job to fetch its source")


class Site(contextlib.ExitStack):
    """Stops all that it started on leaving. `disk` is the folder for the store, if not `folder`."""

    def __init__(self, kind, folder, disk=None):
        super().__init__()
        self.kind, self.folder, self._made = kind, folder, 0
        self.origin = self.enter_context(Origin())
        self.hook = self.origin.serve("/hook")
        self.file = (disk or folder) / "jobs.db"
        self.redis = Redis(disk or folder).start() if kind == "redis" else None
        if self.redis:
            self.callback(self.redis.kill)

    def start(self, **settings):
        self._made += 1
        folder = self.folder / str(self._made)
        folder.mkdir()
        defaults = {"store": self.redis.url if self.redis else self.file, "allowed_sources": self.origin.url,
                    "allowed_webhooks": self.origin.url, "webhook_secret": SECRET, "fetch_timeout": PATIENCE,
                    "cache_size": 0}
        instance = self.enter_context(Instance(folder, **defaults | settings))
        self.push(lambda failure, *_: failure and instance.kill())
        return instance

    def gate(self):
        self._made += 1
        gate = Gate(self.origin, f"/gate/{self._made}")
        self.callback(gate.open)
        return gate

    def run(self, sql, commands):
        """Runs whichever suits the store, behind the instances' backs."""
        if self.redis:
            self.redis.run(commands)
        else:
            with contextlib.closing(sqlite3.connect(self.file, timeout=PATIENCE)) as database:
                database.executescript(sql)

    def messages(self):
        """How many the two queues hold."""
        if self.redis:
            return sum(map(int, self.redis.run("XLEN fxd:jobs\nXLEN fxd:webhooks").split()))
        with contextlib.closing(sqlite3.connect(self.file, timeout=PATIENCE)) as database:
            return database.execute("SELECT count(*) FROM messages").fetchone()[0]

    def wait_for_empty_queues(self):
        wait_until(lambda: self.messages() == 0, "the queues to empty")

    def deliveries(self, id, count=1):
        """The webhook requests about a job, once there are `count` of them."""
        def arrived():
            found = [request for request in list(self.origin.requests) if id.encode() in request.body]
            return len(found) >= count and found

        return wait_until(arrived, "a webhook")


def verified(delivery, key=SIGNING_KEY):
    """The job in a webhook request, after checking its signature as Standard Webhooks describes."""
    signed = "{webhook-id}.{webhook-timestamp}.".format_map(delivery.headers).encode() + delivery.body
    expected = "v1," + base64.b64encode(hmac.digest(key, signed, hashlib.sha256)).decode()
    assert delivery.headers["webhook-signature"] == expected
    return json.loads(delivery.body)


def site_fixture(scope):
    """A fixture that gives a Site of each kind."""
    @pytest.fixture(scope=scope, params=STORES)
    def site(request, tmp_path_factory):
        with Site(request.param, tmp_path_factory.mktemp("site")) as made:
            yield made

    return site


def side_by_side(cases):
    """
    A test for each (scenario, kind of store). The chosen ones all start with the first, each with a Site of
    its own, because they spend their time waiting for leases to run out.
    """
    running = {}

    def play(scenario, kind, folder):
        with Site(kind, folder) as site:
            scenario(site)

    @pytest.mark.parametrize("case", cases, ids=lambda case: f"{case[0].__name__}-{case[1]}")
    def test(request, tmp_path_factory, case):
        if not running:
            chosen = [item.callspec.params["case"] for item in request.session.items if item.function is test]
            with concurrent.futures.ThreadPoolExecutor(len(chosen)) as threads:
                for each in chosen:
                    running[each] = threads.submit(play, *each, tmp_path_factory.mktemp("site"))
        running[case].result()

    return test
