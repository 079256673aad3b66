"""Why there is no route, or none to recommend. A cause is named only if lifting it would give one."""

import numpy as np

from careergraph.messages import Command, Cure, Message
from careergraph.methods.routes.policies import reachable
from careergraph.options.questions import Plan
from careergraph.options.settings import Settings
from careergraph.questions.advice import named_routes
from careergraph.questions.advice.assessment import Barrier
from careergraph.questions.advice.planner import Planner
from careergraph.questions.advice.thin_jobs import commoner_job_note, is_thin, what_people_did
from careergraph.questions.common.answers import allow_time, describe_job
from careergraph.questions.common.everyday_names import called
from careergraph.questions.common.phrases import years_text
from careergraph.questions.common.same_work import is_a_classification
from careergraph.support.arrays import Ids


def why_no_route(everything: Planner, question: Plan, origin: int, goals: Ids) -> str:
    goal = called(everything.scope, goals[0])

    def is_reached_without(lifted: Barrier) -> bool:
        return bool(reachable(everything.passable(lifted).graph, origin)[goals].any())

    if is_reached_without(Barrier.NONE):
        return _too_slow(everything.passable(), origin, goals, question.months(np.inf))
    reasons = {
        Barrier.LIMIT: Message(f"Every route to {goal} goes through what you rule out.", _lift_limits(question)),
        Barrier.NO_JOB: f"Every route to {goal} goes through a job that is temporary, closed or no real post.",
        Barrier.STUDY: f"Every route to {goal} has a step that usually takes years of study.",
        Barrier.PAY_CUT | Barrier.FALL: Message(
            f"Every route to {goal} takes a step down or a large pay cut.", Cure("{} allows that.", "pay_cuts")
        ),
    }
    if is_a_classification(everything.record):  # whose leftover classes join any two jobs
        del reasons[Barrier.NO_JOB]
    if reason := next((text for cause, text in reasons.items() if is_reached_without(cause)), None):
        return reason
    if is_reached_without(~Barrier.NONE):
        return f"No usual route leads to {goal}. Only a chain of rare or unrelated moves joins the two jobs."
    if not (everything.steps.source == origin).any() and not is_a_classification(everything.record):
        return _too_few(everything, origin)
    return Message(
        f"No chain of steps that enough people took leads to {goal}.", _rarer_steps(everything.record.settings)
    )


def _lift_limits(question: Plan) -> Cure:
    return Cure("Try without {}.", "require" if question.require else "avoid")


def _too_slow(planner: Planner, origin: int, goals: Ids, months: float) -> str:
    labels, jobs = planner.search(origin, np.inf), planner.jobs
    quickest = named_routes.best(labels, np.isin(labels.job, goals), labels.months)
    needed, begun = planner.steps.cost_months[quickest].sum(), named_routes.in_time(planner, quickest, months)
    return Message(
        f"No route reaches {called(planner.scope, goals[0])} within {years_text(months)} at the typical waits.",
        f"The quickest takes {years_text(needed)}.",
        f"In that time it gets as far as {describe_job(jobs, planner.steps.target[begun[-1]])}." if begun else "",
        allow_time(needed),
    )


def why_no_advice(everything: Planner, question: Plan, origin: int, has_other_routes: bool) -> str:
    job, steps = describe_job(everything.jobs, origin), everything.steps
    is_open = ~steps.is_barred()
    is_own = steps.source == origin
    if question.weights is not None and (is_own & is_open).any() and question.within is None:
        return f"No step from {job} beats staying, by these weights."
    is_up = is_own & steps.leans_up & ~steps.is_barred(~(Barrier.LIMIT | Barrier.STUDY))
    quickest = steps.cost_months[is_up & is_open].min(initial=np.inf)
    if question.months(np.inf) < quickest < np.inf:
        return Message(f"The quickest step up from {job} typically takes {years_text(quickest)}.", allow_time(quickest))
    if (is_up & is_open).any():
        return f"No route from {job} beats staying, by that measure."
    if (is_up & steps.is_barred(Barrier.LIMIT)).any():
        return Message(f"Your limits rule out the usual steps up from {job}.", _lift_limits(question))
    if (studied := is_up & steps.is_barred(Barrier.STUDY)).any():
        example = called(everything.scope, steps.target[(steps.share * studied).argmax()])
        return Message(
            f"Each usual step up from {job}, such as to {example}, takes years of study.",
            Cure("To see the way there, name it with {}.", "to"),
        )
    if (is_own & steps.leans_up & (steps.barriers == Barrier.NO_JOB)).any():
        return Message(
            f"Each usual step up from {job} is to a job that is temporary, closed or no real post.",
            Cure("{} shows every move.", Command("next")),
        )
    if has_other_routes:
        return f"No route from {job} is sure enough to recommend. These rest on less."
    return _too_few(everything, origin)


def _too_few(planner: Planner, origin: int) -> str:
    scope, job = planner.scope, describe_job(planner.jobs, origin)
    if not scope.record.coverage.has_moves:
        return Message("This model knows no moves, so it has no routes.", Cure("{} gives options.", "shortlist"))
    if is_thin(scope, origin):
        verdict, instead = f"Too few people to advise from {job}.", commoner_job_note(scope, origin)
    elif scope.record.withholds_small_counts:
        verdict, instead = f"No step up from {job} that this model may show can be recommended.", None
    else:
        verdict, instead = f"No step that is clearly up from {job} is common enough to recommend.", None
    more = Cure("{} shows every move.", Command("next")) if scope.jobs.moved[origin] else ""
    return Message(verdict, what_people_did(scope, origin), instead or "", more)


def _rarer_steps(settings: Settings) -> Cure | str:
    if settings.takes_rare_steps or settings.min_evidence == 1:
        return ""
    return Cure("A fit with a lower {} has rarer steps.", "min_evidence")
