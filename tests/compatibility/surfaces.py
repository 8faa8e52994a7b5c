"""Describes what a running Decisis offers, as its callers see it. The same code reads a release and today's."""

import json
import socket
import subprocess

from graphql import build_client_schema, get_introspection_query, lexicographic_sort_schema, print_schema

from tests.compatibility.json_schemas import accepted, promised

NODE = "compatibility-page"
# The routes that /openapi.json does not describe.
REQUESTS = [
    "GET /graphql?query={__typename}",
    "POST /graphql",
    "POST /mcp",
    "GET /openapi.json",
    "GET /metrics",
    "GET /healthz",
    "GET /readyz",
    "GET /",
    "GET /search?q=queue",
    "GET /decisions",
    "GET /learnings",
    "GET /rules",
    "GET /track-record",
    f"GET /node?id={NODE}",
    f"GET /links?id={NODE}",
    "GET /log",
    f"GET /outcome?id={NODE}",
    f"GET /supersede?id={NODE}",
    "GET /inbox",
    "GET /events",
    f"GET /history?id={NODE}",
    "GET /goal",
    *(f"GET /{form}?id={NODE}" for form in ("edit", "paths", "revisit", "delete")),
    *(f"POST /{form}" for form in ("goal", "edit", "paths", "accept", "reject", "withdraw", "revisit", "undo")),
    *(f"POST /{form}" for form in ("delete", "detach", "demo")),
    "POST /log",
    "POST /outcome",
    "POST /supersede",
    "POST /sign-in",
    "POST /sign-out",
]
_BODIES = {"/graphql": {"query": "{ __typename }"}, "/mcp": {"jsonrpc": "2.0", "id": 1, "method": "ping"}}


def graphql(http, query, /, **variables):
    """The value of the one field at the root."""
    answer = http.post("/graphql", json={"query": query, "variables": variables}).json()
    assert "errors" not in answer, answer
    [value] = answer["data"].values()
    assert not (isinstance(value, dict) and value.get("userErrors")), (value, variables)
    return value


def graphql_schema(http):
    introspection = {"__schema": graphql(http, get_introspection_query(descriptions=False))}
    return print_schema(lexicographic_sort_schema(build_client_schema(introspection))) + "\n"


def routes(http, requests):
    """How each request is answered. A form is sent empty, so its refusal only shows that the route is there."""
    graphql(
        http, 'mutation($id: ID) { decisionLog(input: {id: $id, label: "A page"}) { userErrors { message } } }', id=NODE
    )
    described = {}
    for request in requests:
        method, path = request.split()
        headers = {"accept": "application/json, text/event-stream"}
        answer = http.request(method, path, json=_BODIES.get(path) if method == "POST" else None, headers=headers)
        described[request] = {"exists": answer.status_code not in (404, 405) and answer.status_code < 500}
        if method == "GET" or path in _BODIES:
            described[request] |= {"status": answer.status_code, "type": answer.headers["content-type"].split(";")[0]}
        if path in ("/healthz", "/readyz"):
            described[request]["answer"] = answer.json()
        if path == "/metrics":
            types = [line.removeprefix("# TYPE ") for line in answer.text.splitlines() if line.startswith("# TYPE ")]
            described[request]["metrics"] = sorted(one for one in types if "_created " not in one)
    return described


def rest(openapi):
    def schema_of(body):
        return body["content"]["application/json"]["schema"]

    described = {"security": openapi["components"]["securitySchemes"]}
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            parameters = {f"{one['in']} {one['name']}": one for one in operation.get("parameters", [])}
            described[f"{method.upper()} {path}"] = {
                "operationId": operation["operationId"],
                "parameters": {name: accepted(one["schema"], openapi) for name, one in parameters.items()},
                "required": [name for name, one in parameters.items() if one.get("required")],
                "request": accepted(schema_of(operation["requestBody"]), openapi) if "requestBody" in operation else {},
                "statuses": sorted(operation["responses"]),
                # The errors share one shape.
                "answer": promised(schema_of(operation["responses"]["200"]), openapi),
                "error": promised(schema_of(operation["responses"]["400"]), openapi),
            }
    return described


def mcp(user, groups):
    """What `decisis mcp` lists by default, and which of it each group holds."""
    tools, prompts = _mcp_lists(user)
    described = {
        "tools": {
            tool["name"]: {"annotations": tool["annotations"], "parameters": accepted(tool["inputSchema"])}
            for tool in tools
        },
        "prompts": {
            prompt["name"]: {
                "arguments": [argument["name"] for argument in prompt["arguments"]],
                "required": [argument["name"] for argument in prompt["arguments"] if argument.get("required")],
            }
            for prompt in prompts
        },
        "groups": {},
    }
    for group in groups:
        tools, prompts = ([one["name"] for one in listed] for listed in _mcp_lists(user, "--tools", group))
        described["groups"][group] = {"tools": tools, "prompts": prompts}
    return described


def _mcp_lists(user, *arguments):
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    results = []
    # With the address of a socket that never answers, the command starts no service.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        away = user.but(url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with away.spawn("mcp", *arguments, stdin=subprocess.PIPE) as process:
            for id, (method, params) in enumerate(
                {"initialize": greeting, "tools/list": {}, "prompts/list": {}}.items()
            ):
                request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
                print(json.dumps(request), file=process.stdin, flush=True)
                results.append(json.loads(process.stdout.readline() or "null") or process.stderr.read())
                assert "result" in results[-1], results[-1]
            process.kill()
    return results[1]["result"]["tools"], results[2]["result"]["prompts"]


def declared(described):
    """The output of in_process.py, with its JSON Schemas described like all others."""
    config = described["python"]["decisis"]["DecisionsConfig"]
    config["schema"] = accepted(config["schema"])
    return {**described, "settings": accepted(described["settings"])["object"]}
