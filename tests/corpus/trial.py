"""Putting the corpus to SDKs that are made by altering what a faultless one writes."""

import json

from harness.cases.features import parse_features
from harness.cases.model import Case
from harness.sdks.answers import answer_in
from harness.serialization.judge import Judge
from tests.helpers.scripted import correct_answer

#: What upstream's programs can read.
PLAIN_FEATURES = parse_features(["all"])


class Trial:
    def __init__(self, cases, references):
        self.cases = cases
        self._references = references
        self._judges = {settings: Judge(reference) for settings, reference in references.items()}
        self.correct = {case.id: self.answer_to(case) for case in cases}
        #: The cases that upstream's programs could be given unchanged, and that Python takes.
        self.plain = [case for case in cases if case.features <= PLAIN_FEATURES and not case.twin]

    def case(self, case_id):
        return next(case for case in self.cases if case.id == case_id)

    def answer_to(self, case):
        return correct_answer(self._references[case.settings], case.entry)

    def copy_of_correct(self, case):
        return json.loads(json.dumps(self.correct[case.id]))

    def result(self, case, answer):
        expected = self._references[case.settings].expected_for(case)
        return self._judges[case.settings].result(
            "faulty", case, expected, answer_in({case.id: answer}, case.id)
        )

    def fails(self, case, answer):
        return repr(answer) != repr(self.correct[case.id]) and self.result(case, answer).outcome.fails

    def catches_altered(self, alter, cases):
        """Whether a case fails an SDK that passes each correct answer to ``alter``."""
        for case in cases:
            alter(answer := self.copy_of_correct(case), case.dag)
            if self.fails(case, answer):
                return True
        return False

    def catches_misread(self, misread, cases):
        """Whether a case fails an SDK that correctly writes the Dag that ``misread`` makes of each."""
        for case in cases:
            misread(entry := json.loads(json.dumps(case.entry)))
            if entry != case.entry and self.fails(case, self.answer_to(Case(entry))):
                return True
        return False


def tasks(answer):
    return [task["__var"] for task in answer["dag"]["tasks"]]


def groups(answer):
    """Every group but the root."""
    found = [answer["dag"]["task_group"]]
    for group in found:
        found += [child for kind, child in group["children"].values() if kind == "taskgroup"]
    return found[1:]


def bindings(answer):
    return [binding for task in tasks(answer) for binding in task.get("_arg_bindings", ())]


def labels(answer):
    return [label for targets in answer["dag"]["edge_info"].values() for label in targets.values()]
