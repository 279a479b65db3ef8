"""Measures jobs on each store. Run it on a quiet machine with two cores or more:

    /usr/bin/python3 tests/bench/jobs.py [scaling] [cost]

scaling   the time that a batch takes on one one-worker instance, and on two
cost      CPU time a job in the front process and in Redis, and what an instance costs Redis between jobs
"""

import pathlib
import re
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))

from support.jobs import SMALL, STORES, Site  # noqa: E402

BATCH = [{"source": "sample:poster", "effect": "disintegrate", "format": "gif", "width": 256, "seed": seed}
         for seed in range(36)]
# Name, request and how many. A job stores its source as well as its result.
WORKLOADS = [("small", SMALL, 200), ("large", {"source": "sample:poster", "width": 1024}, 40)]
WATCH = 2  # seconds


def run_batch(instances, requests):
    """Returns the jobs' ids once they are done. It watches the logs, which costs less than polling."""
    def ended(state):
        return sum(instance.log_text().count(f'"state":"{state}"') for instance in instances)

    goal = ended("done") + len(requests)
    ids = [instances[n % len(instances)].accept(request) for n, request in enumerate(requests)]
    while ended("done") < goal:
        assert not ended("failed")
        time.sleep(0.03)
    return ids


def scaling(site):
    instances, seconds = [], []
    for count in 1, 2:
        instances.append(site.start())
        instances[-1].render(BATCH[0])
        began = time.monotonic()
        run_batch(instances, BATCH)
        seconds.append(time.monotonic() - began)
        print(f"{site.kind}: {len(BATCH)} jobs on {count} instance(s) take {seconds[-1]:.2f} s")
    print(f"{site.kind}: two are {seconds[0] / seconds[1]:.2f} times as fast as one")


def front_seconds(instance):
    """Without its workers."""
    return time.clock_gettime(~instance.process.pid << 3 | 2)  # the id that clock_getcpuclockid gives


def redis_seconds(site):
    """With the children that rewrite its append-only file."""
    report = site.redis.run("INFO cpu") if site.redis else ""
    return sum(map(float, re.findall(r"used_cpu_(?:sys|user)(?:_children)?:([\d.]+)", report)))


def redis_ms_a_second(site):
    before = redis_seconds(site)
    time.sleep(WATCH)
    return (redis_seconds(site) - before) * 1000 / WATCH


def cost_of_jobs(site, instance, name, request, count):
    """Each job is submitted, rendered, polled once, collected and deleted."""
    began, front, redis = time.monotonic(), front_seconds(instance), redis_seconds(site)
    for id in run_batch([instance], [request] * count):
        size = len(instance.result(id))
        instance.delete(id)
    front, redis = front_seconds(instance) - front, redis_seconds(site) - redis
    print(f"{site.kind}: a {name} job ({size:,} bytes out) costs the front {front * 1000 / count:.2f} ms"
          + (f" and Redis {redis * 1000 / count:.2f} ms" if site.redis else "")
          + f"; {count} took {time.monotonic() - began:.1f} s")


def cost(site):
    alone = site.redis and redis_ms_a_second(site)
    instance = site.start()
    for workload in WORKLOADS:
        cost_of_jobs(site, instance, *workload)
    if site.redis:
        idle = redis_ms_a_second(site)
        instance.accept(site.gate().request)
        print(f"redis: ms of CPU a second: {alone:.2f} alone, {idle:.2f} with an idle instance, "
              f"{redis_ms_a_second(site):.2f} with a job running")


if __name__ == "__main__":
    measures = {"scaling": scaling, "cost": cost}
    for measure in sys.argv[1:] or measures:
        for kind in STORES:
            with tempfile.TemporaryDirectory() as folder, Site(kind, pathlib.Path(folder)) as site:
                measures[measure](site)
