"""No accepted job is lost, whenever an instance or Redis is killed."""

import concurrent.futures
import contextlib
import random
import time

import requests

from support.jobs import PICTURE, side_by_side, verified
from support.server import problem, wait_until

ROUNDS, JOBS_A_ROUND = 8, 25


def request_for(number):
    animation = {"format": "gif", "duration": 0.2} if number % 2 else {}
    return {"effect": "disintegrate" if number % 3 else "tear", "seed": number} | animation


def submit_until_accepted(site, instances, number):
    """As a careful client does: the same key again, to any instance, until there is a 202."""
    def attempt():
        with contextlib.suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            reply = random.choice(instances).submit(request_for(number) | {"webhook": site.hook}, "/v1/jobs",
                                                    {"Idempotency-Key": str(number)}, source=PICTURE)
            if reply.status_code == 202:
                return reply.json()["id"]
            assert site.redis, reply.text
            problem(reply, 503, "store_unavailable")

    return wait_until(attempt, "a job to be accepted")


def run_batch(site, choose_victim):
    """In each round, something is killed at a random moment among the submissions and renders."""
    instances, accepted = [site.start(), site.start()], []
    with concurrent.futures.ThreadPoolExecutor(3) as clients:
        for round in range(ROUNDS):
            numbers = range(len(accepted), len(accepted) + JOBS_A_ROUND)
            accepted += [clients.submit(submit_until_accepted, site, instances, number) for number in numbers]
            accepted[random.choice(numbers)].result()
            time.sleep(random.uniform(0, 0.05))
            victim = choose_victim(round, instances)
            victim.kill()
            victim.start()
    ids = [future.result() for future in accepted]
    assert len(set(ids)) == ROUNDS * JOBS_A_ROUND

    site.wait_for_empty_queues()
    assert {verified(delivery)["id"] for delivery in site.origin.requests} == set(ids)
    for number, id in enumerate(ids):
        server = instances[number % 2]
        assert server.result(id) == server.render(request_for(number), source=PICTURE).content, number


def instances_are_killed(site):
    run_batch(site, lambda round, instances: random.choice(instances))


def redis_is_killed_too(site):
    run_batch(site, lambda round, instances: site.redis if round % 2 else random.choice(instances))


test_chaos = side_by_side([(instances_are_killed, "sqlite"), (instances_are_killed, "redis"),
                           (redis_is_killed_too, "redis")])
