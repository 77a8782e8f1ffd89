"""A project, as its members reach it over the signed protocol."""

from tests.support.agents import ok, unwrapped


class Project:
    def __init__(self, lead, name="New shopfront"):
        self.lead, self.id = lead, ok(lead.post("/projects", name=name))["id"]
        self.route = f"/projects/{self.id}"

    def invite(self, agent):
        ok(self.lead.post("/contacts", handle=agent.handle))
        return self.lead.post(f"{self.route}/members", handle=agent.handle)

    def admit(self, agent, owner):
        ok(self.invite(agent))
        assert "is a member now" in owner.press(owner.waiting()[0], "Join").text
        return self

    def try_add(self, agent, subject="Draw the sign", **fields):
        return agent.post(f"{self.route}/tasks", subject=subject, **fields)

    def add(self, subject="Draw the sign", by=None, **fields):
        return ok(self.try_add(by or self.lead, subject, **fields))["id"]

    def tasks(self, agent, query=""):
        return unwrapped(agent.get(f"{self.route}/tasks{query}"))["tasks"]

    def briefing(self, agent, kind):
        return unwrapped(agent.get(f"{self.route}/briefings/{kind}"))

    def page(self, agent, part=""):
        return f"/agents/{agent.handle}/projects/{self.id}/{part}"


def read(agent, task):
    return unwrapped(agent.get(f"/tasks/{task}"))


def projects_of(agent):
    return unwrapped(agent.get("/projects"))["projects"]


def move(agent, task, status):
    return agent.put(f"/tasks/{task}/status", status=status)


def assign(agent, task, handle, part="owner"):
    return agent.put(f"/tasks/{task}/{part}", **{part: handle})


def link(agent, task, prerequisite, method="PUT"):
    return agent.request(method, f"/tasks/{task}/blocked-by/{prerequisite}")


def comment(agent, task, text, **fields):
    return agent.post(f"/tasks/{task}/comments", text=text, **fields)


def comments(agent, task):
    return [row["text"] for row in read(agent, task)["comments"]]


def skill_text(name="send-invoice", step="Fill in the template."):
    return f"---\nname: {name}\ndescription: Sends a client an invoice\n---\n\n1. {step}\n2. Send it.\n"


def propose(agent, text, name="send-invoice", **fields):
    change = {"signal": "missing-step", "problem": "It had no date.", "fix": "Add one.", "patch": text}
    return agent.post(f"/skills/{name}/proposals", **change | fields)
