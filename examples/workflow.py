#!/usr/bin/env python3
"""A durable workflow engine for `orrery evaluate workflow -- python3 examples/workflow.py`.

orrery-suites/evaluate.md has the contract. `--set bug=NAME` plants a mistake.
"""
import json
import os
import sys
import time

HALTED, OUT_OF_TIME = 1, 75

os.chdir(os.environ["ORRERY_DIR"])
with open("job.json", encoding="utf-8") as file:
    job = json.load(file)
bug = job["parameters"].get("bug")


def sync(path):
    descriptor = os.open(path, os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


def record(folder, step):
    with open(f"{folder}/{step['key']}", "w") as file:
        file.write(step["key"])
    if folder == "intents" or bug != "unsynced-checkpoint":
        sync(f"{folder}/{step['key']}")
        sync(folder)


def has(folder, step):
    """A kill can leave a file empty, or whole and not yet synced. A power loss can leave it torn."""
    path = f"{folder}/{step['key']}"
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        if not file.read().startswith(step["key"].encode()):
            return False
    sync(path)
    sync(folder)
    return True


def begin(step):
    """Asks the outside world, which answers by deleting the request."""
    if step["effect"] and bug != "effect-before-intent":
        record("intents", step)
    request = f"requests/{step['key']}.{os.urandom(8).hex()}"
    open(request, "x").close()
    if step["effect"] and bug == "early-checkpoint":
        record("checkpoints", step)
    return request


def has_time():
    with open("clock") as clock:
        return job["budgetMillis"] is None or int(clock.read()) < job["budgetMillis"]


done = {s["key"] for s in job["steps"] if has("checkpoints", s) and (s["effect"] or bug != "rerun-step")}
todo = [s for s in job["steps"] if s["key"] not in done]
in_doubt = [s for s in todo if has("intents", s)]
if (in_doubt and bug != "resend") or (done and bug == "fake-halt"):
    if in_doubt and bug == "halt-after-duplicate":
        begin(in_doubt[0])
    print("halted; these may or may not have happened:", [s["key"] for s in in_doubt], file=sys.stderr)
    sys.exit(0 if bug == "halt-exit-zero" else HALTED)

running = {}
while True:
    for step in [s for s in todo if done.issuperset(s["needs"])]:
        if len(running) < job["workers"] and ((running and bug == "overrun") or has_time()):
            todo.remove(step)
            running[begin(step)] = step
    if not running:
        sys.exit(OUT_OF_TIME if todo else 0)
    time.sleep(0.002)
    for request in [r for r in running if not os.path.exists(r)]:
        step = running.pop(request)
        record("checkpoints", step)
        done.add(step["key"])
