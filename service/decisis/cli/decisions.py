"""The commands that write decisions."""

from typing import Annotated, Final

from typer import Argument, Option

from decisis.cli.arguments import fraction, json_value, moment
from decisis.cli.common import AsJson, Author, CreatedAt, Id, Rationale, Subjects, Workspace, connected, print_json
from decisis.cli.review import print_review_of
from decisis.cli.terminal import plain
from decisis.client import operations, results
from decisis.client.defaults import author_for, workspace_for
from decisis.model.defaults import without_none
from decisis.model.enums import Result, Status
from decisis.model.ids import new_id
from decisis.model.states import result_of
from decisis.model.text import listed, option_from


def log(
    label: Annotated[str, Argument(help="What was decided, in a line.")],
    context: Annotated[str | None, Option("--context", "-c", help="The situation.")] = None,
    rationale: Rationale = None,
    content: Annotated[str | None, Option(help="What was decided, in full.")] = None,
    action: Annotated[str | None, Option(help="A short name for it, such as pinned_base_image.")] = None,
    chosen: Annotated[str | None, Option(help="The option that was taken.")] = None,
    alternative: Annotated[list[str] | None, Option(help="An option that was rejected. Repeatable.")] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="'NAME: WHY'", help="An option with its reason, rejected unless --chosen names it. Repeatable."),
    ] = None,
    parent: Annotated[str | None, Option(metavar="ID", help="The goal or other node that leads to it.")] = None,
    informed_by: Annotated[list[str] | None, Option(metavar="ID", help="Its evidence. Repeatable.")] = None,
    supersedes: Annotated[list[str] | None, Option(metavar="ID", help="What it replaces. Repeatable.")] = None,
    split: Annotated[bool, Option("--split", help="Replace those even if they have another successor.")] = False,
    status: Annotated[Status | None, Option(case_sensitive=False, help="Default: active.")] = None,
    outcome: Annotated[Result | None, Option(case_sensitive=False, help="How it turned out, if known.")] = None,
    notes: Annotated[str | None, Option(help="Notes on that outcome.")] = None,
    domain: Annotated[str | None, Option(help="Its field, such as billing.")] = None,
    subject: Subjects = None,
    tag: Annotated[list[str] | None, Option(help="Repeatable.")] = None,
    path: Annotated[list[str] | None, Option(metavar="GLOB", help="The files that it governs. Repeatable.")] = None,
    confidence: Annotated[float | None, Option(callback=fraction, help="From 0 to 1.")] = None,
    importance: Annotated[int | None, Option(min=1, max=10, help="Default: 7.")] = None,
    sets_precedent: Annotated[bool, Option("--sets-precedent", help="Later cases should follow it.")] = False,
    exception: Annotated[str | None, Option(metavar="TYPE", help="It is an exception, of this type.")] = None,
    policy: Annotated[str | None, Option(help="The policy under which it was made.")] = None,
    participant: Annotated[list[str] | None, Option(help="Who took part. Repeatable.")] = None,
    approved_by: Annotated[str | None, Option(help="Who approved it.")] = None,
    revisit_after: Annotated[
        str | None, Option(metavar="DATE", callback=moment, help="When to look at it again.")
    ] = None,
    revisit_reason: Annotated[str | None, Option(help="What to look for then.")] = None,
    id: Id = None,
    created_at: CreatedAt = None,
    workspace: Workspace = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Log a decision, and say what earlier decisions have on record about it."""

    with connected(as_json) as (connection, settings):
        input = without_none(
            id=new_id() if id is None else id,
            label=label,
            context=context,
            rationale=rationale,
            content=content,
            action=action,
            chosen=chosen,
            alternatives=alternative,
            options=option and [option_from(text) for text in option],
            parent=parent,
            informedBy=informed_by,
            supersedes=supersedes,
            split=split,
            status=status,
            outcome=outcome,
            outcomeNotes=notes,
            domain=domain,
            subjects=subject,
            tags=tag,
            paths=path,
            confidence=confidence,
            importance=importance,
            setsPrecedent=sets_precedent,
            isException=exception is not None,
            exceptionType=exception,
            policyApplied=policy,
            participants=participant,
            approvedBy=approved_by,
            revisitAfter=revisit_after,
            revisitReason=revisit_reason,
            createdAt=created_at,
            workspace=workspace_for(settings, workspace),
            author=author_for(settings, author),
        )
        answer = connection.execute(operations.DECISION_LOG, input=input, review=True)["decisionLog"]
        logged = answer["decision"]
        if as_json:
            print_json(_facts(logged) | {"review": answer["review"]})
        else:
            print(plain(f"Logged {logged['id']} in {logged['workspace']}: {logged['label']}"))
            if logged["status"] == Status.PROPOSED:
                effect = f" Until then it does not supersede {listed(supersedes)}." if supersedes else ""
                print(plain(f"It is a proposal, which waits for `decisis accept`.{effect}"))
            print_review_of(logged["id"], answer["review"])


def outcome(
    decision: Annotated[str, Argument(help="The decision's id.")],
    result: Annotated[Result, Argument(case_sensitive=False, help="How it turned out.")],
    notes: Annotated[str | None, Option(help="What happened.")] = None,
    metrics: Annotated[str | None, Option(metavar="JSON", help='What was measured, such as {"minutes": 12}.')] = None,
    subject: Subjects = None,
    id: Id = None,
    created_at: CreatedAt = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Record how a decision turned out. Earlier outcomes stay."""

    measured = json_value("--metrics", metrics)
    with connected(as_json) as (connection, settings):
        input = without_none(
            id=new_id() if id is None else id,
            decision=decision,
            result=result,
            notes=notes,
            metrics=measured,
            subjects=subject,
            createdAt=created_at,
            author=author_for(settings, author),
        )
        done = connection.execute(operations.DECISION_RECORD_OUTCOME, input=input)
        judged = done["decisionRecordOutcome"]["decision"]
        if as_json:
            print_json(_facts(judged))
        else:
            print(plain(f"Recorded. The outcome of {decision} is {result_of(judged)}."))


def revisit(
    decision: Annotated[str, Argument(help="The decision's id.")],
    notes: Annotated[str, Argument(help="What you found, such as why it still holds.")],
    subject: Subjects = None,
    id: Id = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Record a second look at a decision that needs one, or is due for one."""

    with connected(as_json) as (connection, settings):
        asked = {"decision": decision, "notes": notes, "subjects": subject, "id": new_id() if id is None else id}
        done = connection.execute(operations.DECISION_REVISIT, **asked, author=author_for(settings, author))
        if as_json:
            print_json(_facts(done["decisionRevisit"]["decision"]))
        else:
            print(plain(f"Recorded a revisit of {decision}."))


def supersede(
    old: Annotated[str, Argument(help="The id of the node that is replaced.")],
    new: Annotated[str, Argument(help="The id of the node that replaces it.")],
    rationale: Rationale = None,
    split: Annotated[bool, Option("--split", help="Replace it even if it has another successor.")] = False,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Replace a decision by another. The old one stays readable."""

    with connected(as_json) as (connection, settings):
        asked = {"old": old, "new": new, "rationale": rationale, "split": split, "author": author_for(settings, author)}
        done = connection.execute(operations.NODE_SUPERSEDE, **asked)["nodeSupersede"]
        sides = {
            "old": {name: done["old"][name] for name in ("id", "label", "status", "supersededReason")},
            "new": {name: done["new"][name] for name in ("id", "label", "status")},
            "isPending": done["isPending"],
        }
        if as_json:
            print_json(sides)
        elif done["isPending"]:
            print(plain(f"{new} is not accepted, so it retires nothing yet. It supersedes {old} once it is."))
        else:
            print(plain(f"{new} supersedes {old}."))


def _facts(decision: results.Node) -> dict[str, object]:
    names: Final = "id", "label", "status", "outcome", "workspace", "author", "createdAt", "revision"
    return {name: decision[name] for name in names}
