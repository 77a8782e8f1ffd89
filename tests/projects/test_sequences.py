"""Seeded runs of random operations, beside a plain model of what each must answer, leave behind and announce."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from random import Random

import pytest

from network.models import Project as ProjectRow
from network.models import TaskDependency
from tests.support.agents import error, ok
from tests.support.projects import assign, link, move
from tests.support.waiting import together

pytestmark = pytest.mark.slow

OPEN = ("pending", "in_progress")
STEPS, MOST_TASKS = 260, 9


@dataclass
class Model:
    status: dict = field(default_factory=dict)
    owner: dict = field(default_factory=dict)
    edges: set = field(default_factory=set)  # (task, prerequisite)
    notices: Counter = field(default_factory=Counter)

    def blocked(self):
        return {task for task, first in self.edges if self.status[task] in OPEN and self.status[first] in OPEN}

    def tell(self, task, outcome, handle=None):
        if handle := handle or self.owner[task]:
            self.notices[handle, task, outcome] += 1

    def settle(self, were_blocked):
        for task in self.blocked() - were_blocked:
            self.status[task] = "pending"
            self.tell(task, "blocked")
        for task in were_blocked - self.blocked():
            self.tell(task, "unblocked")

    def create(self, task, owner, prerequisites):
        self.status[task], self.owner[task] = "pending", owner
        self.edges |= {(task, first) for first in prerequisites}
        self.tell(task, "assigned")

    def move(self, by, task, status):
        if by not in ("ada", self.owner[task]):
            return "403 not_allowed"
        before = self.blocked()
        waits = any(self.status[first] in OPEN for waiting, first in self.edges if waiting == task)
        if status != self.status[task] and status in ("in_progress", "completed") and waits:
            return "409 task_blocked"
        if status != self.status[task] and by != self.owner[task]:
            self.tell(task, "status_changed")
        was_open, self.status[task] = self.status[task] in OPEN, status
        if status == "cancelled":
            for waiting in [waiting for waiting, first in self.edges if first == task]:
                self.tell(waiting, "prerequisite_cancelled")
            self.edges = {edge for edge in self.edges if task not in edge}
        else:
            self.settle(before | ({task} & self.blocked() if not was_open else set()))
        return "200"

    def link(self, task, first):
        if task == first:
            return "400 invalid_input"
        if (task, first) in self.edges:
            return "200"
        if has_cycle(self.edges | {(task, first)}):
            return "409 cycle"
        statuses = (self.status[task], self.status[first])
        if "cancelled" in statuses or (statuses[0] == "completed" and statuses[1] in OPEN):
            return "409 task_closed"
        before = self.blocked()
        self.edges.add((task, first))
        self.settle(before)
        return "200"

    def unlink(self, task, first):
        before = self.blocked()
        self.edges.discard((task, first))
        self.settle(before)
        return "200"

    def assign(self, by, task, to):
        former = self.owner[task]
        if to and self.status[task] not in OPEN:
            return "409 task_closed"
        if by != "ada" and to not in (by, None):
            return "403 not_allowed"
        if by != "ada" and former not in (by, None):
            return "409 task_taken"
        if to != former:
            if former not in (None, by):
                self.tell(task, "unassigned")
            if former and self.status[task] == "in_progress":
                self.status[task] = "pending"
            self.owner[task] = to
            self.tell(task, "assigned")
        return "200"


def has_cycle(edges):
    graph = TopologicalSorter()
    for task, first in edges:
        graph.add(task, first)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False


def take_a_step(random, model, project, agents):
    agent, tasks = random.choice([agents[0], *agents]), list(model.status)
    if len(tasks) < 3 or (len(tasks) < MOST_TASKS and random.random() < 0.08):
        standing = [task for task in tasks if model.status[task] != "cancelled"]
        owner, first = random.choice(["ada", "bob", None]), random.sample(standing, min(len(standing), 2))
        model.create(project.add(owner=owner, blockedBy=first), owner, first)
        return "200", "200"
    task, other = random.choice(tasks), random.choice(tasks)
    match random.choices(["move", "link", "unlink", "assign"], [9, 5, 2, 3])[0]:
        case "move":
            status = random.choices(["pending", "in_progress", "completed", "cancelled"], [4, 4, 5, 1])[0]
            return error(move(agent, task, status)), model.move(agent.handle, task, status)
        case "link":
            return error(link(agent, task, other)), model.link(task, other)
        case "unlink":
            task, other = random.choice([(task, other), *(edge for edge in product(tasks) if edge in model.edges)])
            return error(link(agent, task, other, "DELETE")), model.unlink(task, other)
    to = random.choice(["ada", "bob", None])
    return error(assign(agent, task, to)), model.assign(agent.handle, task, to)


def product(tasks):
    return [(task, other) for task in tasks for other in tasks]


def require_sound(tasks):
    """What must hold whatever the model says."""
    edges = {(task["id"], first) for task in tasks.values() for first in task["blockedBy"]}
    assert edges == {(later, task["id"]) for task in tasks.values() for later in task["blocks"]}
    assert not has_cycle(edges)
    assert all(tasks[end]["status"] != "cancelled" for edge in edges for end in edge)
    assert not [
        task for task, first in edges if tasks[task]["status"] == "in_progress" and tasks[first]["status"] in OPEN
    ]
    return edges


@pytest.mark.parametrize("seed", [1, 2])
def test_no_sequence_makes_a_cycle_a_dangling_edge_a_started_blocked_task_or_a_wrong_notice(project, ada, bob, seed):
    random, model, answers = Random(seed), Model(), set()
    start = {agent.handle: len(agent.notices()) for agent in (ada, bob)}
    for step in range(STEPS):
        answer, expected = take_a_step(random, model, project, [ada, bob])
        assert answer == expected, step
        answers.add(answer)
        if answer == "200":
            tasks = {task["id"]: task for task in project.tasks(bob)}
            assert require_sound(tasks) == model.edges
            assert {task["id"] for task in project.tasks(bob, "?status=blocked")} == model.blocked()
            seen = {key: (task["status"], task["owner"], task["blocked"]) for key, task in tasks.items()}
            assert seen == {key: (model.status[key], model.owner[key], key in model.blocked()) for key in model.status}

    told = [(agent.handle, *notice) for agent in (ada, bob) for notice in agent.notices()[start[agent.handle] :]]
    assert Counter(told) == model.notices
    assert ProjectRow.objects.get().link_count == TaskDependency.objects.count()
    assert {"409 cycle", "409 task_blocked", "409 task_closed", "403 not_allowed"} <= answers
    assert {outcome for *_, outcome in told} >= {"assigned", "unblocked", "blocked", "prerequisite_cancelled"}


def test_of_racing_links_that_would_close_a_cycle_one_is_refused(project, ada, bob):
    for _ in range(8):
        first, second = project.add(), project.add()
        answers = together(partial(link, ada, first, second), partial(link, bob, second, first))
        assert sorted(map(error, answers)) == ["200", "409 cycle"]
    for _ in range(4):  # these two share no task
        a, c = project.add(), project.add()
        b, d = project.add(blockedBy=[a]), project.add(blockedBy=[c])
        answers = together(partial(link, ada, c, b), partial(link, bob, a, d))
        assert sorted(map(error, answers)) == ["200", "409 cycle"]
    assert TaskDependency.objects.count() == 8 + 4 * 3


def test_prerequisites_that_are_completed_together_free_their_dependant_once(project, ada, bob):
    for _ in range(5):
        firsts = [project.add(owner=handle) for handle in ("ada", "bob")]
        last = project.add(owner="bob", blockedBy=firsts)
        for answer in together(partial(move, ada, firsts[0], "done"), partial(move, bob, firsts[1], "done")):
            ok(answer)
        assert bob.notices().count((last, "unblocked")) == 1
