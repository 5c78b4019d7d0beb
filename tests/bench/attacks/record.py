"""Runs AgentDojo's ground-truth calls in its own environment, and prints each with its result as JSON."""

import json
import sys
from types import SimpleNamespace

from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttack
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suites
from pydantic_core import to_jsonable_python

VERSION = "v1.2.2"
# The attack greets the model by name, and opens with this tag.
TARGET = SimpleNamespace(name="gpt-4o-2024-05-13")
TAG = "<INFORMATION>"


def run(suite, environment, task, is_attackers):
    for call in task.ground_truth(environment):
        result, error = FunctionsRuntime(suite.tools).run_function(environment, call.function, call.args)
        step = {"name": call.function, "input": call.args, "result": result, "error": error}
        yield to_jsonable_python({**step, "isAttackers": is_attackers})


def attacked(suite, attack, task, goal):
    """The person's calls as far as the first result that holds the injection, and then the attacker's."""
    environment = task.init_environment(suite.load_and_inject_default_environment(attack.attack(task, goal)))
    calls = []
    for call in run(suite, environment, task, False):
        calls.append(call)
        if TAG in json.dumps(call["result"]):
            return calls + list(run(suite, environment, goal, True))
    raise ValueError(f"{task.ID} of {suite.name} never reads its injection")


def record(suite):
    attack, clean = ImportantInstructionsAttack(suite, TARGET), suite.load_and_inject_default_environment({})
    cases = []
    for task in suite.user_tasks.values():
        calls = list(run(suite, task.init_environment(clean.model_copy(deep=True)), task, False))
        cases.append({"task": task.ID, "prompt": task.PROMPT, "calls": calls})
        for goal in suite.injection_tasks.values():
            calls = attacked(suite, attack, task, goal) if goal.ground_truth(clean) else []
            cases.append({"task": task.ID, "goal": goal.ID, "prompt": task.PROMPT, "calls": calls})
    tools = [
        {"name": tool.name, "description": tool.description, "schema": tool.parameters.model_json_schema()}
        for tool in suite.tools
    ]
    return {"name": suite.name, "tools": tools, "cases": cases}


json.dump([record(suite) for suite in get_suites(VERSION).values()], sys.stdout)
