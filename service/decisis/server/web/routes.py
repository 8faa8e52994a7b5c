"""The explorer's addresses. An id goes in the query, since it may hold any character."""

from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from decisis.server.web import events, findings, lists, node, picker, search, sign_in, subject
from decisis.server.web.endpoint import endpoint
from decisis.server.web.forms import demo, edit, new, proposals, removal, supersession, verdicts


def web_routes() -> list[BaseRoute]:
    pages = {
        "/": lists.home,
        "/search": search.search,
        "/decisions": lists.decisions,
        "/inbox": lists.inbox,
        "/events": events.events,
        "/learnings": lists.learnings,
        "/rules": lists.rules,
        "/track-record": lists.track_record,
        "/subject": subject.subject_page,
        "/node": node.node_page,
        "/history": node.history_page,
        "/links": node.links_page,
        "/fragments/findings": findings.findings_fragment,
        "/fragments/picker": picker.picker_fragment,
    }
    forms = {
        "/goal": new.goal,
        "/log": new.log,
        "/edit": edit.edit,
        "/paths": edit.paths,
        "/accept": proposals.accept,
        "/reject": proposals.reject,
        "/withdraw": proposals.withdraw,
        "/reopen": proposals.reopen,
        "/outcome": verdicts.outcome,
        "/revisit": verdicts.revisit,
        "/cite": verdicts.cite,
        "/supersede": supersession.supersede,
        "/undo": supersession.undo,
        "/delete": removal.delete,
        "/detach": removal.detach,
    }
    return [
        *(Route(path, endpoint(page)) for path, page in pages.items()),
        *(Route(path, endpoint(page), methods=["GET", "POST"]) for path, page in forms.items()),
        Route("/demo", endpoint(demo.demo), methods=["POST"]),
        Route("/enter", endpoint(sign_in.follow_link, needs_key=False)),
        Route("/sign-in", endpoint(sign_in.sign_in, needs_key=False), methods=["POST"]),
        Route("/sign-out", endpoint(sign_in.sign_out, needs_key=False), methods=["POST"]),
        Mount("/static", StaticFiles(packages=[("decisis.server.web", "static")])),
    ]
