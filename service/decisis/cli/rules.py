"""The rules commands."""

import json
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decisis.cli.arguments import json_value
from decisis.cli.common import AsJson, Author, connected, print_json
from decisis.cli.progress import steps
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.client.defaults import author_for, or_default, policy_workspace
from decisis.model.defaults import without_none
from decisis.model.progress import Step

if TYPE_CHECKING:
    from decisis.client.connection import Connection

_Choice = results.ImpactDifferencesChoice


Workspace = Annotated[str | None, Option("--workspace", "-w", help="Default: DECISIS_WORKSPACE, or `default`.")]

_PAGE = 1_000
_SHOWN_DIFFERENCES = 20
_SIGNS = {"CREATE": "+ ", "UPDATE": "~ ", "DISABLE": "- "}


def apply(
    file: Annotated[Path, Argument(help="YAML or JSON, with a list under `rules`.")],
    workspace: Annotated[
        str | None, Option("--workspace", "-w", help="Default: the file's, else DECISIS_WORKSPACE, else `default`.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Change nothing; show what would, and which stored selections would differ.")
    ] = False,
    last: Annotated[int | None, Option(min=1, help="With --dry-run, only the newest so many. Default: all.")] = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Make a workspace's rules match a file, all or nothing. Those not in it are disabled."""
    from decisis.importers.rules.reader import read_rules_file

    with connected(as_json) as (connection, settings):
        read = read_rules_file(file)
        workspace = policy_workspace(settings, read.workspace if workspace is None else workspace)
        with read.with_lines():
            if dry_run:
                pages = list(_previews(connection, read.rules, workspace, last))
                changes, trials = pages[-1]["changes"], [page["trial"] for page in pages]
            else:
                answer = connection.execute(
                    operations.RULE_APPLY, rules=read.rules, workspace=workspace, author=author_for(settings, author)
                )
                changes, trials = answer["ruleApply"]["changes"], []
        examined, changed = sum(one["examined"] for one in trials), sum(one["changed"] for one in trials)
        differences = [difference for one in trials for difference in one["differences"]]
        if as_json:
            impact = {"examined": examined, "changed": changed, "differences": differences} if dry_run else {}
            return print_json({"workspace": workspace, "dry_run": dry_run, "changes": changes, **impact})
        _print_changes(changes)
        counts = [sum(change["action"] == action for change in changes) for action in _SIGNS]
        summary = "{:,} created, {:,} updated, {:,} disabled".format(*counts) if any(counts) else "nothing to change"
        print(f"{'Dry run for' if dry_run else 'Applied to'} {plain(workspace)}: {summary}.")
        if drafts := sum(rule.get("state", "DRAFT") == "DRAFT" for rule in read.rules):
            print(f"Drafts, which are not enforced: {drafts:,}. Give a rule `state: active` to enforce it.")
        if dry_run:
            _print_differences(differences, examined, changed)
        return None


def list_rules(workspace: Workspace = None, as_json: AsJson = False) -> None:
    """List a workspace's rules, and how often each shadow rule would have changed the choice."""

    with connected(as_json) as (connection, settings):
        may_fall_back, workspace = or_default(settings, workspace), policy_workspace(settings, workspace)
        answer = connection.execute(operations.RULES_WITH_TRIALS, workspace=workspace)
        impacts = {rule["id"]: rule["trial"] for rule in answer["shadow"]}
        if as_json:
            rules = [{**rule, "trial": impacts.get(rule["id"])} for rule in answer["rules"]]
            return print_json({"workspace": workspace, "rules": rules})
        for rule in answer["rules"]:
            facts = "priority {priority} · feedback +{positive} -{negative} · revision {revision}".format_map(rule)
            print_line(
                (rule["name"], "bold"),
                (rule["state"].lower(), "green" if rule["state"] == "ACTIVE" else "yellow"),
                (facts, "dim"),
            )
            for name in ("subjects", "agentId", "teamId", "if", "exceptions", "then"):
                if rule[name]:
                    print_line((f"{name}:", "dim"), (_json(rule[name]), ""), indent="  ", hanging="    ")
            if impact := impacts.get(rule["id"]):
                print(f"  It would have changed {impact['changed']:,} of the last {impact['examined']:,} choices.")
        if not answer["rules"]:
            print(f"The workspace {plain(workspace)} has no rules. Add some with `decisis rules apply FILE`.")
        if may_fall_back and not any(rule["state"] == "ACTIVE" for rule in answer["rules"]):
            print("Until it has an active rule, those of default apply. `decisis rules list -w default` shows them.")
        return None


def test(
    tools: Annotated[list[str] | None, Argument(help="The candidates.", show_default=False)] = None,
    context: Annotated[str, Option("--context", "-c", metavar="JSON", help="The situation.")] = "{}",
    candidates: Annotated[str | None, Option(metavar="NAMES", help="More candidates, separated by commas.")] = None,
    file: Annotated[Path | None, Option("--file", "-f", help="Try these rules, and not the stored ones.")] = None,
    strict: Annotated[bool, Option(help="Without it, allow lists that leave nothing are dropped.")] = True,
    workspace: Workspace = None,
    as_json: AsJson = False,
) -> None:
    """Show what the rules would choose in a situation. Nothing is stored."""
    from decisis.importers.rules.reader import read_rules_file

    situation = json_value("--context", context)
    with connected(as_json) as (connection, settings):
        read = read_rules_file(file) if file else None
        workspace = read.workspace if read and workspace is None else workspace
        asked = without_none(
            context=situation,
            candidates=[*(tools or ()), *(candidates.split(",") if candidates else ())] or None,
            strict=strict,
            workspace=policy_workspace(settings, workspace),
            orDefault=or_default(settings, workspace),
        )
        with read.with_lines() if read else nullcontext():
            found = connection.execute(
                operations.RULE_EVALUATE, input=asked, rules=read.rules if read else None, brief=True
            )["ruleEvaluate"]
        if as_json:
            return print_json(found)
        _print_verdict(found["applied"], found["choice"], "")
        if found["shadow"] and found["shadow"]["sources"]:
            print("The shadow rules alone:")
            _print_verdict(found["shadow"], found["shadowChoice"], "  ")
        return None


def _previews(
    connection: "Connection", rules: Sequence[object], workspace: str, last: int | None
) -> Iterator[results.RulePreviewQueryRulePreview]:
    examined, after = 0, None
    with steps() as report:
        while True:
            first = min(_PAGE, last - examined) if last else _PAGE
            preview = connection.execute(
                operations.RULE_PREVIEW, rules=rules, workspace=workspace, first=first, after=after, brief=True
            )["rulePreview"]
            yield preview
            examined, page = examined + preview["trial"]["examined"], preview["trial"]["pageInfo"]
            if not page["hasNextPage"] or examined == last:
                return
            after = page["endCursor"]
            report(Step(f"Replaying the stored selections ({examined:,} so far)"))


def _print_changes(changes: Sequence[results.RuleChange]) -> None:
    for change in changes:
        print_line((change["name"], "bold"), indent=_SIGNS[change["action"]])
        for one in change["changes"]:
            was = "" if change["action"] == "CREATE" else f"{_json(one['before'])} ->"
            print_line(
                (f"{one['field']}:", "dim"), (was, ""), (_json(one["after"]), ""), indent="    ", hanging="      "
            )


def _print_differences(differences: Sequence[results.ImpactDifferences], examined: int, changed: int) -> None:
    print(
        f"Of {examined:,} stored selections, {len(differences):,} would have come out differently, "
        f"{changed:,} of them with another choice."
    )
    for one in differences[:_SHOWN_DIFFERENCES]:
        selection = one["selection"]
        summary = "; ".join(_differences(selection["choice"], one["choice"]))
        print_line(
            (selection["id"], "cyan"), (selection["createdAt"][:16], "dim"), (summary, ""), indent="  ", hanging="    "
        )
    if len(differences) > _SHOWN_DIFFERENCES:
        print(f"  ... and {len(differences) - _SHOWN_DIFFERENCES:,} more; --json lists all.")


def _differences(was: _Choice, would: _Choice) -> Iterator[str]:
    if was["selected"] != would["selected"]:
        yield f"{was['selected'] or 'none'} -> {would['selected'] or 'none'}"
    for verb, one, other in (("denies", was, would), ("allows", would, was)):
        if names := [name for name in one["allowed"] if name not in other["allowed"]]:
            yield f"{verb} {', '.join(names)}"


def _print_verdict(merged: results.Policy, choice: results.Choice | None, indent: str) -> None:
    rows = {"Rules": ", ".join(f"{one['name']} ({one['score']:g})" for one in merged["sources"]) or "none applies"}
    if choice:
        rows["Selected"] = choice["selected"] or "none: no tool is allowed"
        rows["Allowed"] = ", ".join(choice["ordered"])
        rows["Denied"] = ", ".join(f"{one['name']} ({one['reason']})" for one in choice["denied"])
        rows["Fallback"] = choice["fallback"]["reason"] if choice["fallback"]["applied"] else ""
    rows["Policy"] = _json(merged["policy"])
    lost = [f"{one['path']}: {one['winner']['name']} wins" for one in merged["conflicts"]]
    rows["Conflicts"] = "; ".join([*merged["toolConflicts"], *lost])
    for name, text in rows.items():
        if text:
            print_line(
                (text, "bold" if name == "Selected" else ""), indent=f"{indent}{name:<11}", hanging=indent + " " * 11
            )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
